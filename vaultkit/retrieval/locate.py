"""From a caller's `path` to the note, as it is on disk now."""

from typing import NamedTuple

import numpy as np

from vaultkit.config.folding import fold
from vaultkit.errors import NotFoundError, RequestError
from vaultkit.index.keeper import View
from vaultkit.index.keys import name_key, names_of
from vaultkit.index.reading import Content, Skipped, read_note
from vaultkit.index.snapshot import Snapshot, StaleError
from vaultkit.notes.linktext import parse_link
from vaultkit.notes.model import Note
from vaultkit.policy.paths import MAX_PATH_CHARS, clean_path, kind_of, name_of
from vaultkit.policy.tiers import Tier
from vaultkit.retrieval import arguments
from vaultkit.retrieval.corpus import corpus_of

_MOST_NAMED = 3


class Opened(NamedTuple):
    path: str
    tier: Tier
    content: Content
    note: Note
    number: int | None  # None while this version is not indexed yet
    fragment: str | None  # of a `[[Note#Heading]]`


def open_note(view: View, asked: object) -> Opened:
    """By exact path, any note that is not protected. By name or link, a tier1 note."""
    snapshot = view.snapshot
    text = arguments.text(asked, "path", MAX_PATH_CHARS)
    # A path from an answer is always readable, also where the name holds a backslash or a colon.
    if text in snapshot.numbers and (opened := _open(view, text, None)):
        return opened
    link = parse_link(text)
    path = clean_path(link.target if link else text)
    if opened := _open(view, path, link and link.fragment):
        return opened
    name, _, fragment = (path, "", link.fragment) if link else path.partition("#")
    # "C# tips" is a name before it is a heading of the note "C".
    if name != path and (opened := _open_named(view, path, None)):
        return opened
    if opened := _open(view, name, fragment or None) or _open_named(view, name, fragment or None):
        return opened
    # One message for protected and missing alike.
    if kind_of(path) == "canvas":
        raise NotFoundError("A canvas is not a note; give the path of a Markdown file.")
    raise NotFoundError(
        f'No note "{text[:200]}"; {_suggestion(snapshot, name) or "take a path from a search result."}'
    )


def _open(view: View, path: str, fragment: str | None) -> Opened | None:
    snapshot, gate = view.snapshot, view.snapshot.setup.gate
    if kind_of(path) != "markdown":
        return None
    listed = snapshot.listing.files.get(path)
    file = (listed and gate.admit(listed.spelling)) or gate.find(path)
    content = read_note(gate, file) if file else Skipped(True)
    if isinstance(content, Skipped):
        if path in snapshot.numbers:
            raise StaleError(path)
        if content.protected:
            return None
        raise RequestError(f"{path}: {content.warning}")
    number = snapshot.numbers.get(path)
    if number is not None and snapshot.digest(number) == content.digest:
        note = snapshot.note(number)
    elif not view.behind:
        raise StaleError(path)
    else:
        from vaultkit.notes.parse import parse_note

        number, note = None, parse_note(content.data)
    return Opened(path, snapshot.setup.policy.tier(path, note.lowering), content, note, number, fragment)


def _open_named(view: View, name: str, fragment: str | None) -> Opened | None:
    paths = _named(view.snapshot, name)[:_MOST_NAMED] if name else []
    for path in paths:
        view.snapshot.check(view.snapshot.numbers[path])
    if len(paths) > 1:
        listed = " or ".join(f'"{path}"' for path in paths)
        raise RequestError(f'Several notes are called "{name[:200]}"; give a path, such as {listed}.')
    return _open(view, paths[0], fragment) if paths else None


def _named(snapshot: Snapshot, name: str) -> list[str]:
    """As a link would resolve among tier1 notes; failing that, the tier1 notes with this title or alias."""
    corpus = corpus_of(snapshot, (Tier.TIER1,))
    if path := corpus.resolver.resolve(name, "").path:
        return [path]
    return [
        snapshot.paths[note]
        for note in snapshot.with_key("name", name_key(name))
        if corpus.notes[note] and fold(name) in map(fold, names_of(snapshot.paths[note], snapshot.card(note)))
    ]


def _suggestion(snapshot: Snapshot, asked: str) -> str | None:
    from rapidfuzz import fuzz, process

    paths = sorted(snapshot.paths[note] for note in np.flatnonzero(snapshot.tiers == Tier.TIER1).tolist())
    names = [name_of(path).casefold() for path in paths]
    best = process.extractOne(name_of(asked)[:200].casefold(), names, scorer=fuzz.ratio, score_cutoff=75)
    if best is None:
        return None
    snapshot.check(snapshot.numbers[paths[best[2]]])
    return f'did you mean "{paths[best[2]]}"?'
