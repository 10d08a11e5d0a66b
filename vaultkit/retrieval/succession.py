"""Which notes in scope are superseded, and by which."""

from vaultkit.notes import lifecycle
from vaultkit.retrieval.corpus import Corpus


def replacements(corpus: Corpus) -> dict[int, list[int]]:
    """For each superseded or deprecated note, the notes in scope that replace it; there may be none."""
    return corpus.snapshot.derived(("replacements", corpus.tiers), lambda: _replacements(corpus))


def _replacements(corpus: Corpus) -> dict[int, list[int]]:
    snapshot = corpus.snapshot
    found: dict[int, set[int | None]] = {}
    for note in snapshot.with_key("has", "succession"):
        if corpus.notes[note]:
            card = snapshot.card(note)
            if (targets := lifecycle.successors(card)) or lifecycle.is_retired(card):
                found.setdefault(note, set()).update(corpus.resolve(target, note) for target in targets)
            for target in lifecycle.predecessors(card):
                if (old := corpus.resolve(target, note)) is not None:
                    found.setdefault(old, set()).add(note)
    return {
        old: sorted((note for note in notes if note is not None), key=snapshot.paths.__getitem__)
        for old, notes in found.items()
    }
