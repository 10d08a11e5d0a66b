"""Finding the vault."""

import os
from collections.abc import Mapping
from pathlib import Path

from vaultkit.config.settings import CONFIG_NAME
from vaultkit.errors import ConfigError


def absolute(path: str) -> Path:
    """MCP clients pass arguments without a shell, so `~` is expanded here."""
    return Path(os.path.abspath(os.path.expanduser(path)))


def vault_variable(environ: Mapping[str, str]) -> str | None:
    """The strongest variable that names a vault."""
    return next(filter(environ.get, ("VAULTKIT_VAULT", "KNOWLEDGE_VAULT_ROOT")), None)


def find_vault(flag: str | None, environ: Mapping[str, str]) -> tuple[Path, str]:
    """The vault's folder as it was named, and how it was found."""
    if flag is not None:
        return _existing(flag, "--vault"), "--vault"
    if name := vault_variable(environ):
        return _existing(environ[name], name), name
    start = Path.cwd()
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in (start, *start.parents):
        for marker in (CONFIG_NAME, ".obsidian"):
            if folder not in (home, folder.parent) and os.path.lexists(folder / marker):
                return folder, f"the nearest folder with {marker}"
    raise ConfigError(
        f"No vault here: neither {start} nor a folder above it has {CONFIG_NAME} or .obsidian; "
        "pass --vault FOLDER or set VAULTKIT_VAULT."
    )


def _existing(path: str, origin: str) -> Path:
    folder = absolute(path)
    if not path or not os.path.isdir(folder):
        fault = "is not a folder" if path and os.path.exists(folder) else "does not exist"
        raise ConfigError(f'The vault "{path}" {fault}; point {origin} at the folder that holds your notes.')
    return folder
