"""The other forms of a word: inflections, and compounds that hold it."""

import numpy as np

from vaultkit.index.arrays import joined
from vaultkit.index.words import is_unspaced
from vaultkit.retrieval.corpus import Corpus
from vaultkit.retrieval.languages import COMPOUNDING, MARKERS, STOP_WORDS, language_of_script, stems

_IN_COMPOUND = 0.5  # the weight of a word inside another; a power of two, so that sums stay exact
_LANGUAGE_SHARE = 0.05  # of the notes in scope


def languages_for(corpus: Corpus, word: str) -> tuple[str, ...]:
    configured = corpus.snapshot.settings.search.languages
    if configured is not None:
        return configured
    if language := language_of_script(word):
        return (language,)
    return corpus.snapshot.derived(("languages", corpus.tiers), lambda: _detect(corpus))


def _detect(corpus: Corpus) -> tuple[str, ...]:
    found = ["english"]
    for language, markers in MARKERS.items():
        notes = joined([corpus.matches({marker: 1}).notes for marker in markers], np.intp)
        if (np.bincount(notes) >= 2).sum() > _LANGUAGE_SHARE * corpus.count:
            found.append(language)
    return tuple(found)


def is_stop_word(corpus: Corpus, word: str) -> bool:
    return any(word in STOP_WORDS.get(language, ()) for language in languages_for(corpus, word))


def forms_of(corpus: Corpus, word: str) -> dict[str, float]:
    """Each with its weight. A word's forms share the start of its stem, so few words need stemming."""
    forms = {word: 1.0}
    if len(word) < 3 or not word.isalpha() or is_unspaced(word):
        return forms
    for language in languages_for(corpus, word):
        stem = stems(language, [word])[0]
        start = stem[:-1] if len(stem) > 3 or stem.endswith(("e", "i")) else stem
        while not word.startswith(start):
            start = start[:-1]
        others = sorted(corpus.words_starting(start)) if len(start) > 1 else []
        forms.update(
            {other: 1.0 for other, its in zip(others, stems(language, others), strict=True) if its == stem}
        )
        if language in COMPOUNDING and len(stem) >= 4:
            for _, postings in corpus.postings:
                for other in postings.vocabulary:
                    if stem in other and len(other) >= len(stem) + 3 and other.isalpha():
                        forms.setdefault(other, _IN_COMPOUND)
    return dict(sorted(forms.items()))
