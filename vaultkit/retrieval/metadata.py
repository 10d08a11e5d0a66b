"""get_note_metadata."""

from vaultkit.index.keeper import View
from vaultkit.retrieval import notices
from vaultkit.retrieval.answers import MetadataAnswer
from vaultkit.retrieval.budget import fit
from vaultkit.retrieval.locate import open_note
from vaultkit.retrieval.neighbours import shown_neighbours
from vaultkit.retrieval.summaries import label, metadata_of, summary, timestamp

_LISTS = (
    "aliases",
    "tags",
    "project",
    "type",
    "status",
    "properties",
    "headings",
    "outgoingLinks",
    "backlinks",
)


def metadata(view: View, path: object) -> MetadataAnswer:
    snapshot = view.snapshot
    opened = open_note(view, path)
    note, card = opened.note, opened.note.card
    outgoing, incoming = shown_neighbours(snapshot, opened.path, note, opened.tier)
    answer: MetadataAnswer = {
        **summary(opened.path, card, opened.tier),
        "aliases": card.aliases,
        **metadata_of(card),
        "properties": card.properties,
        "headings": [
            {"level": each.level, "text": label(each.text), "line": each.line} for each in note.headings
        ],
        "outgoingLinks": [snapshot.paths[other] for other in outgoing],
        "backlinks": [snapshot.paths[other] for other in incoming],
        "sizeBytes": len(opened.content.data),
        "lineCount": note.line_count,
        "modifiedAt": timestamp(opened.content.stamp[1]),
        "warnings": notices.standing(view),
        "truncated": False,
    }
    answer = fit(answer, snapshot.settings.budgets.max_payload_bytes, *_LISTS)
    for other in {*answer["outgoingLinks"], *answer["backlinks"]}:
        snapshot.check(snapshot.numbers[other])
    return answer
