"""get_vault_overview."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from vaultkit.index.keeper import View
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments, notices
from vaultkit.retrieval.answers import Count, OverviewAnswer
from vaultkit.retrieval.budget import fit
from vaultkit.retrieval.corpus import Corpus, corpus_of
from vaultkit.retrieval.summaries import label

MOST_NAMES = 50  # in each list: an overview should cost little context


class _Tally(NamedTuple):
    counts: Counter[str]
    witnesses: dict[str, int]  # a note that has each name


def overview(view: View, scope: object) -> OverviewAnswer:
    snapshot = view.snapshot
    corpus = corpus_of(snapshot, SCOPES[arguments.choice(scope, "scope", SCOPES)])
    folders, tags, properties = tallies = snapshot.derived(
        ("tallies", corpus.tiers), lambda: _tallies(corpus)
    )

    def commonest(tally: _Tally) -> list[Count]:
        chosen = sorted(tally.counts.items(), key=lambda each: (-each[1], each[0]))[:MOST_NAMES]
        for note in {tally.witnesses[name] for name, _ in chosen}:
            snapshot.check(note)
        return [{"name": label(name), "count": count} for name, count in chosen]

    answer: OverviewAnswer = {
        "notes": corpus.count,
        "folders": commonest(folders),
        "tags": commonest(tags),
        "properties": commonest(properties),
        "mode": "hybrid" if snapshot.setup.model else "keyword",
        "warnings": notices.standing(view),
        "truncated": any(len(tally.counts) > MOST_NAMES for tally in tallies),
    }
    return fit(answer, snapshot.settings.budgets.max_payload_bytes, "folders", "tags", "properties")


def _tallies(corpus: Corpus) -> list[_Tally]:
    """Of folders, tags and properties."""
    snapshot = corpus.snapshot
    tallies = [_Tally(Counter(), {}) for _ in range(3)]
    for note in np.flatnonzero(corpus.notes).tolist():
        steps = snapshot.paths[note].split("/")[:-1]
        card = snapshot.cards[note]
        above = ["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]
        for tally, names in zip(tallies, (above, card.tags, card.properties), strict=True):
            for name in names:
                tally.counts[name] += 1
                tally.witnesses[name] = note
    return tallies
