"""Recognising a folder that a sync client manages, by its path."""

import re
from pathlib import Path

_SERVICES = {
    "iCloud": r"mobile documents|icloud ?drive|icloud~md~obsidian|com~apple~clouddocs",
    "Dropbox": r"dropbox([ -].*)?",
    "OneDrive": r"onedrive([ -].*)?",
    "Google Drive": r"google ?drive([ -].*)?|my drive",
}


def sync_service(folder: Path) -> str | None:
    for service, names in _SERVICES.items():
        if any(re.fullmatch(names, part, re.IGNORECASE) for part in folder.parts):
            return service
    return None
