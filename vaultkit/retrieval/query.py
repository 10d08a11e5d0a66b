"""The query language. Whatever is not an operator is plain text, so no query is an error."""

import re
from typing import NamedTuple

from vaultkit.index.words import fold_text, words_of
from vaultkit.retrieval.conditions import equal_to
from vaultkit.retrieval.filters import Selector, has_property, has_tag, with_path

_QUOTED = r'["“„][^"“”„]+["”“]'
# Brackets hold no property in a slice or a time, `[1:3]`, an address, or the text of a Markdown link.
_OPERATOR = re.compile(
    rf"""(?<!\S)(?P<minus>-)?(?:
        (?P<phrase>{_QUOTED})
      | (?P<field>(?i:tag|path|file)):(?!//)(?P<text>{_QUOTED}|[^\s"]+)
      | \[(?![-\d\s]*+:)(?P<property>[^\[\]:]+):(?!//)(?P<value>\s*"?\[\[[^\[\]]+\]\]"?|[^\[\]]+)\](?!\()
      | (?<=-)(?P<word>[^\W\d_]\S*)
    )""",
    re.VERBOSE,
)
# In `rm -rf` or `git commit -m`, the flag is what is being looked for.
_FLAG = re.compile(r"[a-z]|[b-df-hj-np-tv-xz]{2}", re.IGNORECASE)


class Query(NamedTuple):
    text: str  # what is ranked: plain words and those of phrases
    phrases: tuple[tuple[str, ...], ...] = ()  # each must occur
    without_phrases: tuple[tuple[str, ...], ...] = ()
    without_words: tuple[str, ...] = ()  # in any form
    paths: tuple[Selector, ...] = ()
    cards: tuple[Selector, ...] = ()

    @property
    def has_operators(self) -> bool:
        return any(self[1:])


def parse_query(source: str) -> Query:
    phrases: list[tuple[str, ...]] = []
    without_phrases: list[tuple[str, ...]] = []
    without_words: list[str] = []
    paths: list[Selector] = []
    cards: list[Selector] = []

    def take(found: re.Match[str]) -> str:
        """Records an operator, and gives the text that it leaves to be ranked."""
        minus = bool(found["minus"])
        if found["field"]:
            field, text = found["field"].lower(), found["text"].strip('"“”„')
            if field == "tag":
                cards.append(_signed(has_tag(text), minus))
            else:
                paths.append(_signed(_containing(text, name_only=field == "file"), minus))
        elif found["property"]:
            test = equal_to(found["value"].strip().strip('"'))
            cards.append(_signed(has_property(found["property"].strip().strip('"'), test), minus))
        elif not (words := tuple(words_of(found[0]))) or _FLAG.fullmatch(found["word"] or ""):
            return found[0]
        elif not minus:
            phrases.append(words)
            return f"{found['phrase'][1:-1]} "
        elif found["word"] and len(words) == 1:
            without_words.append(words[0])
        else:
            without_phrases.append(words)
        return " "

    text = " ".join(_OPERATOR.sub(take, source).split())
    return Query(
        text, tuple(phrases), tuple(without_phrases), tuple(without_words), tuple(paths), tuple(cards)
    )


def _signed(select: Selector, minus: bool) -> Selector:
    return (lambda snapshot: ~select(snapshot)) if minus else select


def _containing(text: str, name_only: bool) -> Selector:
    text = fold_text(text)
    return with_path(fold_text, lambda path: text in (path.rpartition("/")[2] if name_only else path))
