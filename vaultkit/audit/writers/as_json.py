"""JSON with one finding or item a line, which greps and diffs well and is quick to write."""

import json
import re
from collections.abc import Mapping
from typing import Any

_encode = json.JSONEncoder(ensure_ascii=False).encode
# JSON allows these raw, but a terminal acts on them, and UTF-8 cannot hold a lone surrogate.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_json(document: Mapping[str, Any]) -> str:
    fields = []
    for name, value in document.items():
        if value and name in ("findings", "items", "warnings"):
            text = "[\n    " + ",\n    ".join(map(_encode, value)) + "\n  ]"
        elif value and name == "files":
            rows = (f"{_encode(path)}: {_encode(facts)}" for path, facts in value.items())
            text = "{\n    " + ",\n    ".join(rows) + "\n  }"
        else:
            text = _encode(value)
        fields.append(f"  {_encode(name)}: {text}")
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", "{\n" + ",\n".join(fields) + "\n}\n")
