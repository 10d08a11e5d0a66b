"""Notes whose bodies are nearly the same."""

from collections import defaultdict
from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.keeping import choose, inbound_counts
from vaultkit.audit.places import quoted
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
        keep, why = choose(survey, paths)
        similarity = {path: round(jaccard(members[path], members[keep]), 3) for path in paths if path != keep}
        low, high = f"{min(similarity.values()):.0%}", f"{max(similarity.values()):.0%}"
        templated = len(cluster) >= _CROWD
        yield Finding(
            "near-duplicate",
            "warning",
            "low" if templated else "medium",
            paths,
            f"{len(paths):,} notes share {low if low == high else f'{low} to {high}'} of their text. "
            f"If you merge them, keep {quoted(keep)}: {why}."
            + (" So many may only share a template." if templated else ""),
            {"keep": keep, "similarity": similarity, "inboundLinks": inbound_counts(survey, paths)},
        )
