"""The clients that `vaultkit setup` knows, and where each keeps its servers."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_config_path


class Client(NamedTuple):
    title: str
    # Files as "folder:path", the folders being those of `_folder`. Of several, the first that exists is used.
    user: tuple[str, ...]
    project: tuple[str, ...]
    # Where entries go. Of several, the first that the file has; else the last.
    tables: tuple[tuple[str, ...], ...] = (("mcpServers",),)
    fixed: Mapping[str, str] = {}
    one_array: bool = False  # the program and its arguments together, in `command`
    hooks: tuple[str, str] | None = None  # the user's file and the project's

    def entry(self, words: list[str]) -> dict[str, Any]:
        command = {"command": words} if self.one_array else {"command": words[0], "args": words[1:]}
        return {**self.fixed, **command}


CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        ("claude-home:.claude.json",),
        ("project:.mcp.json",),
        fixed={"type": "stdio"},
        hooks=("claude:settings.json", "project:.claude/settings.local.json"),
    ),
    "claude-desktop": Client("Claude Desktop", ("apps:Claude/claude_desktop_config.json",), ()),
    "cursor": Client("Cursor", ("home:.cursor/mcp.json",), ("project:.cursor/mcp.json",)),
    "codex": Client("Codex", ("codex:config.toml",), ("project:.codex/config.toml",), (("mcp_servers",),)),
    # The place of VS Code's user file depends on the edition, the profile and the remote.
    "vscode": Client("VS Code", (), ("project:.vscode/mcp.json",), (("servers",),), {"type": "stdio"}),
    "opencode": Client(
        "OpenCode",
        ("xdg:opencode/opencode.jsonc", "xdg:opencode/opencode.json"),
        ("project:opencode.jsonc", "project:opencode.json"),
        (("mcp", "servers"), ("mcp",)),
        {"type": "local"},
        one_array=True,
    ),
}


def locate(*places: str) -> Path:
    """The first of the files that exists, else the last."""
    paths = [_folder(folder) / path for folder, _, path in (place.partition(":") for place in places)]
    return next((path for path in paths if os.path.lexists(path)), paths[-1])


def _folder(name: str) -> Path:
    home = Path.home()
    variable, default = {
        "project": ("", Path.cwd()),
        "home": ("", home),
        "apps": ("", user_config_path(roaming=True)),
        "xdg": ("XDG_CONFIG_HOME", home / ".config"),
        "claude": ("CLAUDE_CONFIG_DIR", home / ".claude"),
        "claude-home": ("CLAUDE_CONFIG_DIR", home),
        "codex": ("CODEX_HOME", home / ".codex"),
    }[name]
    return Path(os.environ.get(variable) or default).absolute()
