"""Names that Linux tells apart and macOS or Windows does not, so that a sync or a clone loses a file."""

from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from vaultkit.audit.finding import Finding
from vaultkit.audit.survey import Survey


def check(survey: Survey) -> Iterator[Finding]:
    audited = set(survey.audited)
    twins = [twin for twin in survey.snapshot.listing.twins if twin.path in audited]
    # For each name as such a system sees it: its spellings, each with a file that has it.
    names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for file in [*(survey.files[path] for path in survey.audited), *twins]:
        spelling = file.spelling
        while spelling and spelling not in (spellings := names[normalize("NFC", spelling).lower()]):
            spellings[spelling] = file.path
            spelling = spelling[: spelling.rstrip("/").rfind("/") + 1]
    for name, spellings in names.items():
        is_folder = name.endswith("/")
        # Folders that differ only further up are reported there.
        if len({each.split("/")[-2] for each in spellings} if is_folder else spellings) < 2:
            continue
        composed = {normalize("NFC", each) for each in spellings}
        difference = "case" if len(composed) == len(spellings) else "Unicode form"
        yield Finding(
            "path-collision",
            "warning" if is_folder else "error",
            "high",
            tuple(sorted(set(spellings.values()))),
            f"The names of {len(spellings)} {'folders' if is_folder else 'files'} differ only in {difference}, "
            "and some systems take them for one. Rename all but one.",
            {"spellings": sorted(spellings), "difference": difference},
            (name,),
        )
