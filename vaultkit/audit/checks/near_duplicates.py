"""Notes whose bodies are nearly the same."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.keeping import choose, inbound_counts
from vaultkit.audit.similarity import MIN_CHARS, Shingler, clusters, jaccard
from vaultkit.audit.survey import Survey

_CROWD = 5


def check(survey: Survey) -> Iterator[Finding]:
    # Exact copies count as one text: on their own they are another kind of finding.
    copies: defaultdict[str | None, list[str]] = defaultdict(list)
    for path in survey.audited:
        if path in survey.notes and survey.files[path].size >= MIN_CHARS:
            copies[survey.sha256(path)].append(path)
    shingler = Shingler()
    owners, sets, lengths = [], [], []
    for same in copies.values():
        if len(body := survey.body(same[0])) >= MIN_CHARS:
            owners.append(same)
            sets.append(shingler.shingles(body))
            lengths.append(len(body))
    for cluster in clusters(sets, lengths, survey.settings.near_threshold):
        members = {path: sets[position] for position in cluster for path in owners[position]}
        paths = tuple(sorted(members))
        keep, advice = choose(survey, paths)
        shares = {path: jaccard(members[path], members[keep]) for path in paths if path != keep}
        similarity = {path: round(share, 3) for path, share in shares.items()}
        low, high = _percent(min(shares.values())), _percent(max(shares.values()))
        templated = len(cluster) >= _CROWD
        yield Finding(
            "near-duplicate",
            "warning",
            "low" if templated else "medium",
            paths,
            f"{len(paths):,} notes share {low if low == high else f'{low} to {high}'} of their text. "
            f"If you merge them, keep {advice}"
            + (" So many may only share a template." if templated else ""),
            {"keep": keep, "similarity": similarity, "inboundLinks": inbound_counts(survey, paths)},
        )


def _percent(share: float) -> str:
    """Never rounded up to 100%, which would say that removing one loses nothing."""
    return f"{share if share == 1 else min(share, 0.99):.0%}"
