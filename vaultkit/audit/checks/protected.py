"""Links that give away the name of a protected file. Only the link's own text is shown."""

from collections.abc import Iterator

from vaultkit.audit.finding import Finding
from vaultkit.audit.places import by_target, place, quoted
from vaultkit.audit.survey import Survey


def check(survey: Survey) -> Iterator[Finding]:
    for links in by_target(link for link in survey.links if link.status == "protected"):
        source, details = links[0].source, place(links)
        reason = (
            f"The link to {quoted(details['target'])} names a protected file, and an agent can read that name. "
            "Remove the link if the name is private."
        )
        identity = (source, details["target"].casefold())
        yield Finding("protected-link", "warning", "high", (source,), reason, details, identity)
