"""Reading and checking the files that hold settings."""

import codecs
import json
import os
import stat
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vaultkit.config import values
from vaultkit.config.settings import (
    AUTHORITY_LISTS,
    BUDGET_RANGES,
    BUILTIN_PAGE_SCHEMAS,
    FINDING_KINDS,
    PRESETS,
)
from vaultkit.config.values import inner_path, integer, list_of, number, one_of, table_of
from vaultkit.errors import ConfigError, did_you_mean

MAX_FILE_BYTES = 2**20


def _page_schemas(value: object, name: str) -> dict[str, str]:
    schemas = {kind.lower(): where for kind, where in table_of(values.text, inner_path)(value, name).items()}
    for kind, where in schemas.items():
        if where == "builtin" and kind not in BUILTIN_PAGE_SCHEMAS:
            raise ConfigError(
                f'{name}: no schema for "{kind}" is built in (there are {", ".join(BUILTIN_PAGE_SCHEMAS)}); '
                "give the path of a JSON Schema in the vault."
            )
    return schemas


POLICY_KEYS: Mapping[str, Any] = {
    "policy": one_of(PRESETS),
    "protected": list_of(inner_path),
    "authority": dict.fromkeys(AUTHORITY_LISTS, list_of(values.pattern)),
}
CONFIG_KEYS: Mapping[str, Any] = {
    **POLICY_KEYS,
    "budgets": {key: integer(*allowed) for key, allowed in BUDGET_RANGES.items()},
    "search": {
        "model": values.hub_name,
        "semantic_weight": number(0, 1),
        "languages": list_of(values.language),
        "rerank": values.hub_name,
        "synonyms": table_of(values.text, list_of(values.text)),
        "routes": table_of(inner_path, list_of(values.text)),
    },
    "audit": {
        "stale_days": integer(0, 36_500),
        "max_bytes": integer(1, 2**31),
        "max_lines": integer(1, 2**31),
        "near_threshold": number(0.1, 1),
        "skip": list_of(one_of(FINDING_KINDS)),
        "ignore": list_of(values.pattern),
        "page_schemas": _page_schemas,
        "review_days": table_of(values.text, integer(1, 36_500)),
    },
}


def read_bytes(path: Path) -> bytes | None:
    """The file's bytes, or None when there is no such file."""
    try:
        # Non-blocking, so that a named pipe cannot hang the program.
        descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0))
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_FILE_BYTES:
                raise ConfigError(f"{path} must be a regular file of at most 1 MB; replace it with one.")
            return os.read(descriptor, status.st_size + 1)
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise ConfigError(f"{path} cannot be read ({error.strerror}); make it readable.") from error


def _decode(data: bytes, name: str) -> str:
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        # A guess at the encoding could misspell a protected prefix.
        line = data.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"{name}, line {line}: the text is not UTF-8; save the file as UTF-8.") from error
    if "\0" in text:
        raise ConfigError(f"{name} holds NUL bytes, as UTF-16 does; save the file as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_toml(data: bytes, name: str) -> dict[str, Any]:
    text = _decode(data, name)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cure = _toml_cure(text)
        raise ConfigError(f"{name} is not valid TOML: {error}; {cure}.") from error


def _toml_cure(text: str) -> str:
    """Text that was pasted from a page or a chat brings characters that are hard to see."""
    if "“" in text or "”" in text:
        return 'use straight quotes (")'
    if "\u00a0" in text:
        return "replace its no-break spaces with plain ones"
    return "remove the ``` lines" if text.lstrip().startswith("```") else "correct that line"


def checked(table: object, keys: Mapping[str, Any], name: str, section: str = "") -> dict[str, Any]:
    """The table with every value in normal form."""
    if not isinstance(table, dict):
        raise ConfigError(f"{name}: {section[:-1]} must be a section, written [{section[:-1]}].")
    result = {}
    for key, value in table.items():
        check = keys.get(key)
        if check is None:
            raise ConfigError(f'{name}: unknown key "{section}{key}".{_key_hint(key, keys, section)}')
        if isinstance(check, dict):
            result[key] = checked(value, check, name, f"{key}.")
        else:
            result[key] = check(value, f"{name}: {section}{key}")
    return result


def _key_hint(key: str, keys: Mapping[str, Any], section: str) -> str:
    if section and key in POLICY_KEYS:
        return f' Move "{key}" above the first [section].'
    for home, inner in CONFIG_KEYS.items():
        if isinstance(inner, dict) and key in inner:
            return f" Move it under [{home}]."
    return did_you_mean(key, keys) or f" The keys are: {', '.join(keys)}."


def ignore_filters(data: bytes, name: str) -> tuple[str, ...]:
    """Obsidian's Excluded files, from app.json."""
    try:
        settings = json.loads(_decode(data, name))
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{name} is not valid JSON ({error}); repair or delete it.") from error
    if not isinstance(settings, dict):
        raise ConfigError(f"{name} must hold a JSON object; repair or delete it.")
    filters = settings.get("userIgnoreFilters")
    if isinstance(filters, list):
        filters = [each.strip() if isinstance(each, str) else each for each in filters]
        filters = [each for each in filters if each != ""]
    return () if filters is None else list_of(values.text)(filters, f"{name}: userIgnoreFilters")
