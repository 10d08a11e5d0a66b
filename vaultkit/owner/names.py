"""What a folder's or note's name suggests about its tier."""

import re

from vaultkit.config.folding import fold
from vaultkit.policy.tiers import Tier

_PRIVATE = (
    "private privat privé privado personal journal journals diary diaries tagebuch secret secrets "
    "confidential password passwords credentials 私人 私密 日记 日記"
)
_ANYWHERE = {
    Tier.TIER2: "archive archives archived archiv 归档",
    Tier.SOURCE: "raw evidence",
    Tier.EXCLUDED: "template templates vorlagen 模板",
}
_AT_THE_TOP = {
    Tier.TIER2: "old history",
    Tier.SOURCE: "sources clippings imports readwise transcripts",
    Tier.EXCLUDED: "inbox trash generated outputs logs scratch tmp temp excalidraw",
}
_REASONS = {
    Tier.TIER2: "looks historical",
    Tier.SOURCE: "looks like raw material",
    Tier.EXCLUDED: "looks like working files",
}


def suggest(name: str, top_folder: bool) -> tuple[Tier, str] | None:
    """Numbers, emoji and punctuation are ignored, so "04 - Archive" is an archive."""
    words = re.findall(r"[^\W\d_]+", fold(name))
    whole = " ".join(words)
    # Below the top, "Personal knowledge management" is a topic rather than someone's private folder.
    if set(_PRIVATE.split()).intersection(words if top_folder else [whole]):
        return Tier.PROTECTED, "looks private"
    for names in (_ANYWHERE, _AT_THE_TOP) if top_folder else (_ANYWHERE,):
        for tier, known in names.items():
            if whole in known.split():
                return tier, _REASONS[tier]
    return None
