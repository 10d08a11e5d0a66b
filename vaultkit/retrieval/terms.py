"""A query's text -> the weighted terms that are looked up."""

from collections.abc import Iterator
from typing import NamedTuple

from vaultkit.index import words
from vaultkit.retrieval.corpus import Corpus, Matches
from vaultkit.retrieval.forms import forms_of, is_stop_word
from vaultkit.retrieval.languages import LIGHT_WORDS
from vaultkit.retrieval.query import Query
from vaultkit.retrieval.spelling import correction

_MOST_CORRECTIONS = 8
_MOST_TERMS = 250
_LIGHT = 0.25
_CORRECTED = 0.5  # a correction is a guess
_HYPHENATED = 0.3  # "follow-up" is already counted as two words; "REQ-123" is a name of its own


class Term(NamedTuple):
    word: str
    forms: dict[str, float]
    matches: Matches
    weight: float  # IDF, times the term's share
    essential: bool  # one of the query's own words, rather than a pair, a whole identifier or a synonym


class Terms(NamedTuple):
    terms: list[Term]
    corrections: dict[str, str]
    text: str  # with the corrections made
    gist: str  # the same without the words that say little

    def missing(self) -> list[str]:
        return [term.word for term in self.terms if term.essential and not len(term.matches.notes)]

    def subject(self) -> Term | None:
        """The identifier, such as `req-123`, whose parts are most of the query's words."""
        own = {term.word for term in self.terms if term.essential}
        for term in self.terms:
            if not (term.essential or term.word.isalnum() or _is_hyphenated(term.word)):
                parts = own.intersection(words.split_words(term.word))
                if 2 * len(parts) > len(own):
                    return term
        return None


def terms_of(corpus: Corpus, query: Query, correct: bool = True) -> Terms:
    folded = words.fold_text(query.text)
    written = words.split_words(folded)
    identifiers = words.identifiers(folded)
    # Words that were quoted, or are part of an identifier, are meant as they stand.
    literal = {*words.split_words(" ".join(each for each in identifiers if not _is_hyphenated(each)))}
    literal.update(word for phrase in query.phrases for word in phrase)
    telling = [word for word in written if word in literal or not is_stop_word(corpus, word)] or written
    signed = _signed(identifiers)
    synonyms, extra = _synonyms(corpus, [signed.get(each, each) for each in written])
    literal.update(signed.values())
    camels = {word.lower(): words.camel_parts(word) for word in query.text.split() if word.isalnum()}

    terms: dict[object, Term] = {}
    corrections: dict[str, str] = {}

    def term(word: str, share: float, essential: bool) -> Term:
        forms = forms_of(corpus, word)
        for synonym in synonyms.get(word, ()):
            forms.update(forms_of(corpus, synonym))
        matches = corpus.matches(dict(sorted(forms.items())))
        return Term(word, forms, matches, share * corpus.idf(len(matches.notes)), essential)

    def add(term: Term) -> None:
        terms.setdefault(term.word, term)

    tries = _MOST_CORRECTIONS if correct else 0
    for word in list(dict.fromkeys(signed.get(each, each) for each in telling))[:_MOST_TERMS]:
        found = term(word, _LIGHT if word in LIGHT_WORDS and word not in literal else 1, True)
        instead = []
        if not len(found.matches.notes) and word not in literal:
            if word in synonyms:
                continue
            instead = camels.get(word, [])
            if not instead and (tries := tries - 1) >= 0 and (instead := correction(corpus, word)):
                corrections[word] = " ".join(instead)
        for each in [term(other, _CORRECTED if word in corrections else 1, True) for other in instead] or [
            found
        ]:
            add(each)
    for word in dict.fromkeys(identifiers + words.pairs(folded)[:_MOST_TERMS]):
        add(term(word, _HYPHENATED if _is_hyphenated(word) else 1, False))
    for word, share in extra:
        add(term(word, share, False))
    text = " ".join(corrections.get(word, word) for word in written) if corrections else query.text
    gist = " ".join(
        corrections.get(token_words[0], token) if len(token_words) == 1 else token
        for token in query.text.split()
        if (token_words := words.words_of(token))
        and any(word in telling and word not in LIGHT_WORDS for word in token_words)
    )
    return Terms(list(terms.values()), corrections, text, gist or text)


def _signed(identifiers: list[str]) -> dict[str, str]:
    """In C++ and F#, the signs are part of the word."""
    return {each.rstrip("+#"): each for each in identifiers if each[-1] in "+#"}


def _signed_words(text: str) -> list[str]:
    signed = _signed(words.identifiers(words.fold_text(text)))
    return [signed.get(each, each) for each in words.words_of(text)]


def _is_hyphenated(identifier: str) -> bool:
    return identifier.replace("-", "").isalpha()


def _synonyms(corpus: Corpus, written: list[str]) -> tuple[dict[str, list[str]], list[tuple[str, float]]]:
    """For each word that has synonyms, those of one word; and the words of longer ones, with their shares."""
    single: dict[str, list[str]] = {}
    extra: list[tuple[str, float]] = []
    for used, other in _synonym_pairs(corpus):
        if contains(written, used):
            for word in used:
                single.setdefault(word, [])
            if len(used) == len(other) == 1:
                single[used[0]].append(other[0])
            else:
                telling = [word for word in other if not is_stop_word(corpus, word)] or other
                extra += [(word, min(1, len(used) / len(telling))) for word in telling]
    return single, extra


def _synonym_pairs(corpus: Corpus) -> Iterator[tuple[list[str], list[str]]]:
    for key, values in corpus.snapshot.settings.search.synonyms.items():
        for value in values:
            if (one := _signed_words(key)) and (other := _signed_words(value)):
                yield from ((one, other), (other, one))


def contains(sequence: list[str], part: list[str]) -> bool:
    return bool(part) and f" {' '.join(part)} " in f" {' '.join(sequence)} "
