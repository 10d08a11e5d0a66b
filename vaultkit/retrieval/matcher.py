"""Telling which of a query's terms a text holds."""

from copy import copy
from typing import NamedTuple

import numpy as np

from vaultkit.index import words
from vaultkit.retrieval.terms import Term

Found = frozenset[int]  # positions among the terms

NOTHING: Found = frozenset()


class NoteMatchers(NamedTuple):
    """For just the terms that one note is known to hold."""

    anywhere: "Matcher"
    in_card: "Matcher"


class Matcher:
    """It looks for a few substrings and checks the words there, which is far quicker than tokenising."""

    def __init__(self, terms: list[Term]) -> None:
        self._terms = terms
        self._masses: dict[Found, float] = {}
        self.findable: Found = frozenset(at for at, term in enumerate(terms) if len(term.matches.notes))
        self._needles: list[tuple[str, int]] = []  # each starts one or more forms of a term
        for number in sorted(self.findable):
            needle = "\0"
            for form in sorted(terms[number].forms):
                if not form.startswith(needle):
                    self._needles.append((needle := form, number))

    def for_notes(self, notes: list[int]) -> list[NoteMatchers]:
        held: list[tuple[list[int], list[int]]] = [([], []) for _ in notes]
        for number in self.findable:
            matches = self._terms[number].matches
            at = np.minimum(matches.notes.searchsorted(notes), len(matches.notes) - 1)
            rows = zip(notes, matches.notes[at].tolist(), matches.in_card[at].tolist(), held, strict=True)
            for note, holder, in_card, (anywhere, card) in rows:
                if note == holder:
                    anywhere.append(number)
                    card += [number] if in_card else []
        narrowed = {terms: self._only(terms) for terms in {frozenset(each) for pair in held for each in pair}}
        return [
            NoteMatchers(narrowed[frozenset(anywhere)], narrowed[frozenset(card)]) for anywhere, card in held
        ]

    def _only(self, terms: Found) -> "Matcher":
        narrow = copy(self)
        narrow.findable, narrow._needles = terms, [each for each in self._needles if each[1] in terms]
        return narrow

    def found(self, text: str) -> Found:
        folded = words.fold_text(text)
        found = NOTHING
        for needle, term in self._needles:
            if needle in folded and term not in found and self._holds(text, folded, needle, term):
                found |= {term}
        return found

    def _holds(self, text: str, folded: str, needle: str, term: int) -> bool:
        forms = self._terms[term].forms
        if words.is_unspaced(needle):
            return True
        if not needle.isalnum() and needle.isascii():
            return not forms.keys().isdisjoint(words.identifiers(folded))
        at = folded.find(needle)
        while at >= 0:
            if words.word_at(folded, at) in forms:
                return True
            at = folded.find(needle, at + len(needle))
        return not forms.keys().isdisjoint(words.camel_parts(text))

    def places(self, folded: str) -> list[int]:
        """Where a term may start, in order."""
        places = []
        for needle, _ in self._needles:
            at = folded.find(needle)
            while at >= 0:
                places.append(at)
                at = folded.find(needle, at + len(needle))
        return sorted(places)

    def mass(self, terms: Found) -> float:
        if terms not in self._masses:
            self._masses[terms] = sum(self._terms[term].weight for term in sorted(terms))
        return self._masses[terms]
