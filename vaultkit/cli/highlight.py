"""Marking a query's words in a text. It is for the eye: ranking has its own, finer, idea of a match."""

import re
from collections.abc import Iterator

from vaultkit.index.words import camel_parts, fold_text, is_unspaced, words_of
from vaultkit.retrieval.languages import STOP_WORDS, language_of_script, stems
from vaultkit.retrieval.query import parse_query

# A character of a script without spaces, or a word with its accents.
_WORD = re.compile(r"[\u2e80-\ud7ff]|(?:[^\W_\u2e80-\ud7ff]|[\u0300-\u036f])+")


def _stem(word: str) -> str:
    return word if is_unspaced(word) else stems(language_of_script(word) or "english", [word])[0]


def query_stems(query: str) -> frozenset[str]:
    words = words_of(parse_query(query).text)
    return frozenset(map(_stem, [word for word in words if word not in STOP_WORDS["english"]] or words))


def matches(text: str, wanted: frozenset[str]) -> Iterator[tuple[int, int]]:
    for found in _WORD.finditer(text):
        if any(word and _stem(word) in wanted for word in (fold_text(found[0]), *camel_parts(found[0]))):
            yield found.span()
