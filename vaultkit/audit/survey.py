"""Everything that the checks share, worked out once and only when one of them asks."""

from collections import defaultdict
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from vaultkit.config.folding import fold
from vaultkit.config.settings import CONFIG_NAME, AuditSettings
from vaultkit.index.snapshot import Snapshot
from vaultkit.links.graph import resolve_all
from vaultkit.links.resolve import Resolver
from vaultkit.notes import lifecycle
from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.notes.model import NOT_LINKS, Canvas, Note, Reference
from vaultkit.policy.gate import VaultFile
from vaultkit.policy.globs import Globs
from vaultkit.policy.paths import kind_of
from vaultkit.policy.tiers import Tier

Status = Literal["resolved", "case-mismatch", "ambiguous", "broken", "protected"]

_MOST_KEPT_CHARS = 64 * 2**20
_USED_BY_TOOLS = (CONFIG_NAME, "publish.css", "publish.js")


class Link(NamedTuple):
    """A resolved reference. It never holds a protected path."""

    source: str
    reference: Reference
    path: str | None  # kept when only the fragment is missing
    status: Status
    candidates: tuple[str, ...]  # the visible files that an ambiguous or protected link may also mean

    @property
    def written(self) -> str:
        """The target with its fragment."""
        target, fragment = self.reference.target, self.reference.fragment
        return f"{target}#{fragment}" if fragment else target

    @property
    def shown(self) -> bool:
        return self.reference.kind not in NOT_LINKS


class Survey:
    """Every mapping is in the order of its paths, and has no protected file."""

    def __init__(self, snapshot: Snapshot, settings: AuditSettings | None = None) -> None:
        self.snapshot = snapshot
        self.gate = snapshot.setup.gate
        self.settings = settings or snapshot.settings.audit
        self.now = datetime.now(UTC)
        # Protected by their property. A note that merely cannot be opened is no secret from the owner.
        self._marked = {
            path
            for path, verdict in snapshot.skipped.items()
            if verdict.protected and not (verdict.warning and self._unreadable(path))
        }
        self.files: dict[str, VaultFile] = {
            path: file for path, file in sorted(snapshot.listing.files.items()) if path not in self._marked
        }
        self._ignored = Globs(self.settings.ignore)
        self._bodies: dict[str, str] = {}
        self._kept_chars = 0
        self._hashes: dict[str, str | None] = {}
        self._faults: dict[str, str] = {}

    def _unreadable(self, path: str) -> bool:
        try:
            self.gate.read(self.snapshot.listing.files[path], 0)
        except (OSError, KeyError):
            return True
        return False

    @cached_property
    def notes(self) -> dict[str, Note]:
        numbers = self.snapshot.numbers
        return {path: self.snapshot.note(numbers[path]) for path in self.files if path in numbers}

    @cached_property
    def assets(self) -> list[str]:
        return [path for path in self.files if kind_of(path) == "asset"]

    @cached_property
    def canvases(self) -> dict[str, Canvas]:
        return {path: self._canvas(file) for path, file in self.files.items() if kind_of(path) == "canvas"}

    def _canvas(self, file: VaultFile) -> Canvas:
        from vaultkit.notes.canvas import parse_canvas

        if file.size > MAX_NOTE_BYTES:
            return Canvas([], f"The canvas is over the limit of {MAX_NOTE_BYTES >> 20} MB; split it.")
        try:
            return parse_canvas(self.gate.read(file, MAX_NOTE_BYTES)[0])
        except OSError as error:
            return Canvas([], f"The canvas cannot be read ({error.strerror}); make it readable.")

    @cached_property
    def _protected(self) -> frozenset[str]:
        return frozenset((*self.gate.protected_names(self.snapshot.listing), *self._marked))

    @cached_property
    def unread(self) -> str | None:
        """Which files may hold links that the audit did not see, to stand in a sentence."""
        causes = []
        if any(kind_of(path) != "asset" for path in self._protected):
            causes.append("protected notes")
        if (
            any(path in self.files for path in self.snapshot.skipped)
            or any(canvas.parse_error for canvas in self.canvases.values())
            or self.snapshot.listing.warnings
        ):
            causes.append("files with warnings")
        return " and ".join(causes) or None

    @cached_property
    def resolver(self) -> Resolver:
        """Among the visible files alone, so that what it finds may be shown."""
        return Resolver(self.files)

    @cached_property
    def _whole_resolver(self) -> Resolver:
        return Resolver([*self.files, *self._protected]) if self._protected else self.resolver

    def _resolve(self, target: str, source: str) -> str | None:
        """The file that Obsidian would open, unless it is protected."""
        path = self._whole_resolver.resolve(target, source).path
        return path if path in self.files else None

    @cached_property
    def replacements(self) -> dict[str, set[str]]:
        """For each superseded or deprecated note, the visible notes that replace it; there may be none."""
        snapshot = self.snapshot
        cards = (
            (snapshot.paths[note], snapshot.card(note)) for note in snapshot.with_key("has", "succession")
        )
        return lifecycle.replacements(cards, self._resolve)

    @cached_property
    def links(self) -> list[Link]:
        """Notes first, then canvases."""
        holders: dict[str, Note | Canvas] = {**self.notes, **self.canvases}
        references = {path: holder.references for path, holder in holders.items()}
        links = []
        for source, reference, path, status, candidates, _ in resolve_all(
            references, self.notes, self._whole_resolver
        ):
            if candidates:
                candidates = tuple(each for each in candidates if each not in self._protected)
            if path in self._protected:
                # An agent, which sees no protected file, follows the link to this one.
                instead = self.resolver.resolve(reference.target, source).path
                links.append(Link(source, reference, None, "protected", (instead,) if instead else ()))
            elif status == "ambiguous" and len(candidates) == 1:
                links.append(Link(source, reference, path, self._alone(reference, source), ()))
            else:
                links.append(Link(source, reference, path, status, candidates))
        return links

    def _alone(self, reference: Reference, source: str) -> Status:
        """The status of a link whose only rivals are protected: `ambiguous` would give their names away."""
        return self.resolver.resolve(reference.target, source).status

    @cached_property
    def inbound(self) -> dict[str, set[str]]:
        """The other files that link to each file. A link that may mean several counts for them all."""
        sources: defaultdict[str, set[str]] = defaultdict(set)
        for link in self.links:
            for path in link.candidates or (link.path,):
                if path is not None and path != link.source:
                    sources[path].add(link.source)
        return dict(sources)

    @cached_property
    def _note_tiers(self) -> dict[str, Tier]:
        tiers, by_value = self.snapshot.tiers.tolist(), list(Tier)
        return {path: by_value[tiers[number]] for path, number in self.snapshot.numbers.items()}

    def tier(self, path: str) -> Tier:
        tier = self._note_tiers.get(path)
        return self.snapshot.setup.policy.tier(path) if tier is None else tier

    def text(self, path: str) -> str:
        """A note as it is on disk. Raises StaleError if that is not what was indexed."""
        return self.snapshot.read(self.snapshot.numbers[path]).text

    def body(self, path: str) -> str:
        """A note's text after its frontmatter, trimmed. Several checks want it, so it is kept if there is room."""
        body = self._bodies.get(path)
        if body is None:
            body = self.text(path)[self.notes[path].body_start :].strip()
            if self._kept_chars < _MOST_KEPT_CHARS:
                self._bodies[path] = body
                self._kept_chars += len(body)
        return body

    def is_ignored(self, path: str) -> bool:
        return bool(self.settings.ignore) and self._ignored.first(path) is not None

    @cached_property
    def audited(self) -> list[str]:
        """The files that findings may be about. A check that compares files compares these."""
        return [path for path in self.files if not self.is_ignored(path)]

    def is_used_by_tools(self, path: str) -> bool:
        """Whether a program reads the file by its path, so that it is needed though nothing links to it."""
        schemas = self.settings.page_schemas.values()
        return path.rpartition("/")[2] in _USED_BY_TOOLS or any(fold(path) == fold(each) for each in schemas)

    def is_protected(self, path: str) -> bool:
        return path in self._marked or self.gate.is_protected(path)

    def sha256(self, path: str) -> str | None:
        """None for a file that is missing, protected or unreadable."""
        if (number := self.snapshot.numbers.get(path)) is not None:
            return self.snapshot.digest(number).hex()
        if path not in self._hashes:
            try:
                self._hashes[path] = self.gate.sha256(self.files[path]) if path in self.files else None
            except OSError as error:
                self._hashes[path] = None
                if kind_of(path) == "asset":
                    self._faults[path] = f"The file cannot be read ({error.strerror}); make it readable."
        return self._hashes[path]

    def warnings(self) -> list[dict[str, str]]:
        """Call it last: it includes the files that turned out to be unreadable."""
        found = [(path, message) for path, message in self.snapshot.warnings() if path not in self._marked]
        found += [(path, canvas.parse_error) for path, canvas in self.canvases.items() if canvas.parse_error]
        return [
            {"path": path, "message": message} for path, message in sorted([*found, *self._faults.items()])
        ]
