"""Telling which of a query's terms a text holds."""

from vaultkit.index import words
from vaultkit.retrieval.terms import Term

Found = frozenset[int]  # positions among the terms

NOTHING: Found = frozenset()


class Matcher:
    def __init__(self, terms: list[Term]) -> None:
        self._weights = [term.weight for term in terms]
        self._terms = {form: number for number, term in enumerate(terms) for form in term.forms}
        self._identifiers = any(not form.isalnum() for form in self._terms)
        self._masses: dict[Found, float] = {}
        self.findable: Found = frozenset(at for at, term in enumerate(terms) if len(term.matches.notes))
        # Most lines hold no term, and a search for a few substrings shows that soonest.
        self._needles: list[str] = []
        for form in sorted(self._terms):
            if not (self._needles and form.startswith(self._needles[-1])):
                self._needles.append(form)

    def found(self, text: str) -> Found:
        folded = words.fold_text(text)
        for needle in self._needles:
            if needle in folded:
                break
        else:
            return NOTHING
        seen = words.split_words(folded) + words.pairs(folded) + words.camel_parts(text)
        if self._identifiers:
            seen += words.identifiers(folded)
        return frozenset(map(self._terms.__getitem__, self._terms.keys() & seen))

    def places(self, folded: str) -> list[int]:
        """Where a term may start, in order."""
        places = []
        for needle in self._needles:
            at = folded.find(needle)
            while at >= 0:
                places.append(at)
                at = folded.find(needle, at + len(needle))
        return sorted(places)

    def mass(self, terms: Found) -> float:
        if terms not in self._masses:
            self._masses[terms] = sum(self._weights[term] for term in sorted(terms))
        return self._masses[terms]
