"""get_vault_overview."""

from collections import Counter

import numpy as np

from vaultkit.index.keeper import View
from vaultkit.policy.tiers import SCOPES
from vaultkit.retrieval import arguments, notices
from vaultkit.retrieval.answers import Count, OverviewAnswer
from vaultkit.retrieval.budget import fit
from vaultkit.retrieval.corpus import corpus_of
from vaultkit.retrieval.summaries import label

MOST_NAMES = 50  # in each list: an overview should cost little context


def overview(view: View, scope: object) -> OverviewAnswer:
    snapshot = view.snapshot
    corpus = corpus_of(snapshot, SCOPES[arguments.choice(scope, "scope", SCOPES)])
    folders: Counter[str] = Counter()
    tags: Counter[str] = Counter()
    properties: Counter[str] = Counter()
    witnesses: dict[tuple[int, str], int] = {}  # a note that has each name
    for note in np.flatnonzero(corpus.notes).tolist():
        steps = snapshot.paths[note].split("/")[:-1]
        card = snapshot.cards[note]
        above = ["/".join(steps[:depth]) for depth in range(1, len(steps) + 1)]
        for kind, (counter, names) in enumerate(
            ((folders, above), (tags, card.tags), (properties, card.properties))
        ):
            for name in names:
                counter[name] += 1
                witnesses[kind, name] = note

    def commonest(kind: int, counter: Counter[str]) -> list[Count]:
        chosen = sorted(counter.items(), key=lambda each: (-each[1], each[0]))[:MOST_NAMES]
        for name, _ in chosen:
            snapshot.check(witnesses[kind, name])
        return [{"name": label(name), "count": count} for name, count in chosen]

    answer: OverviewAnswer = {
        "notes": corpus.count,
        "folders": commonest(0, folders),
        "tags": commonest(1, tags),
        "properties": commonest(2, properties),
        "mode": "hybrid" if snapshot.setup.model else "keyword",
        "warnings": notices.standing(view),
        "truncated": max(map(len, (folders, tags, properties))) > MOST_NAMES,
    }
    return fit(answer, snapshot.settings.budgets.max_payload_bytes, "folders", "tags", "properties")
