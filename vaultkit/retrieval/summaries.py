"""The fields that describe a note in every answer."""

from datetime import datetime, timedelta

from vaultkit.notes.model import Card
from vaultkit.notes.values import bare_name, leaves, text_of
from vaultkit.policy.paths import name_of
from vaultkit.policy.tiers import Tier, authority
from vaultkit.retrieval.answers import ListedNote, Metadata, NoteSummary
from vaultkit.retrieval.budget import size_of

# Far above real notes. They keep one odd note from filling an answer.
MAX_LABEL_CHARS = 300
MAX_LABELS_BYTES = 1_200  # for each list, so that any one note fits the smallest payload budget

_EPOCH = datetime(1970, 1, 1)  # UTC


def label(text: str) -> str:
    return text if len(text) <= MAX_LABEL_CHARS else f"{text[: MAX_LABEL_CHARS - 1]}…"


def timestamp(mtime_ns: int) -> str:
    return (_EPOCH + timedelta(milliseconds=mtime_ns // 10**6)).isoformat(timespec="milliseconds") + "Z"


def summary(path: str, card: Card, tier: Tier) -> NoteSummary:
    return {"path": path, "title": label(card.title or name_of(path)), "authority": authority(tier)}


def metadata_of(card: Card) -> Metadata:
    found: dict[str, list[str]] = {"project": [], "type": [], "status": []}
    for key, value in card.properties.items():
        if (name := bare_name(key)) in found:
            found[name] += map(text_of, leaves(value))
    return {
        "project": found["project"],
        "tags": list(card.tags),
        "type": found["type"],
        "status": found["status"],
    }


def _few(values: list[str]) -> list[str]:
    if len(values) < 8 and len("".join(values)) <= 100:  # within the room, however it is escaped
        return values
    kept, room = [], MAX_LABELS_BYTES
    for value in values:
        if (room := room - size_of(short := value[:100]) - 1) < 0:
            break
        kept.append(short)
    return kept


def listed(path: str, card: Card, tier: Tier, mtime_ns: int) -> tuple[ListedNote, bool]:
    """A note as search and lists show it, and whether its metadata was cut."""
    whole = metadata_of(card)
    metadata: Metadata = {
        "project": _few(whole["project"]),
        "tags": _few(whole["tags"]),
        "type": _few(whole["type"]),
        "status": _few(whole["status"]),
    }
    return {
        **summary(path, card, tier),
        "modifiedAt": timestamp(mtime_ns),
        "metadata": metadata,
    }, metadata != whole
