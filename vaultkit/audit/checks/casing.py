"""Links that resolve only when case is ignored: Obsidian follows them, a web server or GitHub does not."""

from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import by_target, place, quoted
from vaultkit.audit.recase import corrected
from vaultkit.audit.survey import Survey


def check(survey: Survey) -> Iterator[Finding]:
    for links in by_target(link for link in survey.links if link.status == "case-mismatch"):
        source, path, details = links[0].source, links[0].path, place(links)
        assert path
        correction = corrected(details["target"], path)
        yield Finding(
            "reference-case-mismatch",
            "warning",
            "high",
            (source,),
            f"{quoted(details['target'])} matches only when case is ignored; write {quoted(correction)}.",
            {**details, "resolvedPath": path, "correction": correction},
            (source, details["target"].casefold()),
        )
