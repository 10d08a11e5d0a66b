"""What a word that occurs nowhere in scope may have been meant to be."""

from vaultkit.index.words import is_unspaced
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.forms import forms_of

_SHORTEST = 4
_TWO_EDITS_FROM = 8


def correction(corpus: Corpus, word: str) -> list[str]:
    """The nearest word in scope, or two that it joins, or nothing."""
    if not _SHORTEST <= len(word) <= 40 or not word.isalpha() or is_unspaced(word):
        return []
    # A real word that the notes lack is no typo: "beach" must not become "bench".
    embedder = corpus.snapshot.setup.embedder()
    if embedder and embedder.knows(word, whole=True):
        return []
    plausible = embedder and embedder.knows(word)
    return _nearest(corpus, word, 1 if plausible or len(word) < _TWO_EDITS_FROM else 2) or _split(
        corpus, word
    )


def _nearest(corpus: Corpus, word: str, most: int) -> list[str]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    # The first letter is seldom wrong, and sparing the rest of the vocabulary is twenty times quicker.
    for start, edits in ((word[0], most), ("", 1)):
        if not start and len(word) == _SHORTEST:
            break
        near = {
            other: distance
            for _, postings in corpus.postings
            for other, distance, _ in extract(
                word, postings.starting_with(start), scorer=OSA.distance, score_cutoff=edits, limit=None
            )
            # One changed letter turns most short words into another: "bake" is no typo of "base".
            if other.isalpha() and (len(word) > _SHORTEST or set(other) >= set(word))
        }
        ranked = [
            (distance, -len(corpus.matches({other: 1}).notes), other) for other, distance in near.items()
        ]
        if best := min((each for each in ranked if each[1]), default=None):
            return [best[2]]
    return []


def _split(corpus: Corpus, word: str) -> list[str]:
    def notes(part: str) -> int:
        return len(corpus.matches(forms_of(corpus, part)).notes)

    cuts = [at for at in range(_SHORTEST, len(word) - _SHORTEST + 1) if corpus.words_starting(word[at:-1])]
    count, at = max(((min(notes(word[:at]), notes(word[at:])), at) for at in cuts), default=(0, 0))
    return [word[:at], word[at:]] if count else []
