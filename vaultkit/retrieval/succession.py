"""Which notes in scope are superseded, and by which."""

from vaultkit.notes import lifecycle
from vaultkit.retrieval.corpus import Corpus


def replacements(corpus: Corpus) -> dict[int, list[int]]:
    """For each superseded or deprecated note, the notes in scope that replace it; there may be none."""
    return corpus.snapshot.derived(("replacements", corpus.tiers), lambda: _replacements(corpus))


def _replacements(corpus: Corpus) -> dict[int, list[int]]:
    snapshot = corpus.snapshot
    notes = [note for note in snapshot.with_key("has", "succession") if corpus.notes[note]]
    found = lifecycle.replacements(((note, snapshot.card(note)) for note in notes), corpus.resolve)
    return {old: sorted(newer, key=snapshot.paths.__getitem__) for old, newer in found.items()}
