"""The prompt hook's entry in Claude Code's settings."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vaultkit.clients.document import Document
from vaultkit.clients.launch import Launch, program

_EVENT = "UserPromptSubmit"
_PROGRAM = "vaultkit-hook"


def has_hook(settings: Document, root: Path) -> bool:
    return any(_ours(settings, root))


def add_hook(settings: Document, root: Path, sidecar: str | None) -> None:
    command = shlex.join(
        [program(_PROGRAM), "--vault", str(root), *(["--sidecar", sidecar] if sidecar else [])]
    )
    for _, hook in _ours(settings, root):
        hook["command"] = command
    if not has_hook(settings, root):
        groups = settings.table(("hooks",), create=True).setdefault(_EVENT, [])
        groups.append({"hooks": [{"type": "command", "command": command}]})


def remove_hook(settings: Document, root: Path) -> None:
    events = settings.table(("hooks",))
    for group, hook in list(_ours(settings, root)):
        group["hooks"].remove(hook)
        if not group["hooks"]:
            events[_EVENT].remove(group)
        if not events[_EVENT]:
            del events[_EVENT]
        if not events:
            del settings.data["hooks"]


def _ours(settings: Document, root: Path) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each hook for this vault, with the group that holds it."""
    for group in _objects(settings, settings.table(("hooks",)), _EVENT):
        for hook in _objects(settings, group, "hooks"):
            try:
                launch = Launch(tuple(shlex.split(str(hook.get("command", "")))))
            except ValueError:
                continue
            if launch.words and Path(launch.words[0]).stem == _PROGRAM and launch.vault == root:
                yield group, hook


def _objects(settings: Document, table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    items = table.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise settings.refusal(f'has a "{key}" that is not a list of objects')
    return items
