"""Telling which of a query's terms a text holds."""

from vaultkit.index import words
from vaultkit.retrieval.terms import Term

Found = frozenset[int]  # positions among the terms

NOTHING: Found = frozenset()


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

    def found(self, text: str) -> Found:
        folded = words.fold_text(text)
        likely = [each for each in self._needles if each[0] in folded]
        if not likely:
            return NOTHING
        return frozenset(term for needle, term in likely if self._holds(text, folded, needle, term))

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
