import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultkit import ConfigError
from vaultkit.clients import jsonc
from vaultkit.clients.document import Document

ENTRY = {"command": "/bin/é", "args": ["a", "b"]}
LAYOUTS = [
    ("a.json", '{\n    "t": {\n        "x": {"url": "http://a//b,}"} // why\n    } /* end */\n}\n'),
    ("a.json", '// top\r\n{\r\n\t"t": {\r\n\t\t"x": 1,\r\n\t\t// "y": 2\r\n\t},\r\n}'),
    ("a.json", '\ufeff{"n": 1e3, "t": {"x": "\\u00e9\\""}}'),
    ("a.json", '{\n  "t": {}\n}\n'),
    ("a.json", '{\n  "t": {\n    // none yet\n  }\n}\n'),
    ("a.toml", '# top\nm = "x"  # why\n\n[t.a]\nc = "a"\n\n# about p\n[p.q]\nx = 1\n# end\n'),
    ("a.toml", "t.a.c = 1\r\nz = 1\r\n"),
    ("a.toml", "t = {a = {c = 1}} # inline\n"),
    ("a.toml", "[t]\n# none yet\n[x]\n"),
    ("a.toml", "m = 1\n"),
]


def edit(path, change):
    document = Document(path)
    change(document.table(("t",), create=True))
    return document.save(path.parent)


@pytest.mark.parametrize(("name", "text"), LAYOUTS)
def test_adding_changing_and_removing_an_entry_gives_back_the_same_bytes(tmp_path, name, text):
    path = tmp_path / name
    path.write_bytes(text.encode())
    assert edit(path, lambda table: table.update(v=ENTRY)).read_bytes() == text.encode()
    for args in (["a", "c", "b", "d"], ["d"]):
        edit(path, lambda table, args=args: table["v"].update(args=args))
        assert Document(path).data["t"]["v"] == ENTRY | {"args": args}
        assert path.read_bytes().count(b"\r") in (0, path.read_bytes().count(b"\n"))
    edit(path, lambda table: table.pop("v"))
    assert path.read_bytes() == text.encode()


def test_removing_a_toml_table_keeps_the_comment_on_the_next(tmp_path):
    path = tmp_path / "a.toml"
    path.write_text('a = 1\n\n[t."v"]\nc = [\n "x",\n]\n[t.v.env]\nA = "1"\n\n# about w\n[t.w]\nc = 2\n')
    edit(path, lambda table: table.pop("v"))
    assert path.read_text() == "a = 1\n\n# about w\n[t.w]\nc = 2\n"


GAPS = st.sampled_from(["", " ", "\n  ", ' /*,"}*/ ', " //],\n"])


@given(st.data(), st.integers(1, 3), st.booleans())
def test_jsonc_edits_keep_comments_wherever_they_are(data, count, trailing):
    tokens = ["{", *(token for n in range(count) for token in (f'"k{n}"', ":", f'["//{n}"]', ","))]
    gap_after = [data.draw(GAPS) if index % 4 in (0, 3) else "" for index in range(len(tokens))]
    tokens[-1] = "," if trailing else ""
    text = "".join(token + gap for token, gap in zip(tokens, gap_after, strict=True)) + "}"
    value = {f"k{n}": [f"//{n}"] for n in range(count)}
    key = data.draw(st.sampled_from(sorted(value)))
    for edited, expected in [
        (jsonc.put(text, ["new"], ENTRY), value | {"new": ENTRY}),
        (jsonc.put(text, [key, 1], 2), value | {key: [*value[key], 2]}),
        (jsonc.delete(text, [key]), {name: each for name, each in value.items() if name != key}),
    ]:
        assert jsonc.loads(edited) == expected
        assert [edited.count(mark) for mark in ("/*,", "//],")] == [
            text.count(mark) for mark in ("/*,", "//],")
        ]


def test_a_symlinked_file_stays_a_link_and_keeps_its_mode(tmp_path):
    real, link = tmp_path / "dotfiles.json", tmp_path / "a.json"
    real.write_text("")
    real.chmod(0o640)
    link.symlink_to(real)
    backup = edit(link, lambda table: table.update(v=1))
    assert link.is_symlink()
    assert json.loads(real.read_text()) == {"t": {"v": 1}}
    assert (real.stat().st_mode & 0o777, backup.stat().st_mode & 0o777) == (0o640, 0o600)


def test_a_file_that_changed_meanwhile_is_left_alone(tmp_path):
    path = tmp_path / "a.json"
    document = Document(path)
    document.data["v"] = 1
    path.write_text('{"theirs": 1}')
    with pytest.raises(ConfigError, match="changed meanwhile"):
        document.save(tmp_path)
    assert path.read_text() == '{"theirs": 1}'


def test_a_failed_write_leaves_the_file_whole(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "a.json").write_text("{}")
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(ConfigError, match="No space left"):
        edit(path, lambda table: table.update(v=1))
    assert path.read_text() == "{}"
    assert not list(tmp_path.glob("*.tmp"))
