"""Importing files as source notes. Nothing is ever replaced, and one file's failure does not stop the rest."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from typing import Literal, TypedDict

from vaultkit.config.settings import Settings
from vaultkit.notes.limits import MAX_NOTE_BYTES
from vaultkit.notes.text import well_formed
from vaultkit.policy.gate import Gate
from vaultkit.sources.converter import Converter
from vaultkit.sources.destination import DEFAULT_FOLDER, Destination
from vaultkit.sources.document import Unfit, Unwanted
from vaultkit.sources.formats import TOO_LONG, to_markdown
from vaultkit.sources.inputs import Input, find_inputs, origin_key, read_input
from vaultkit.sources.ledger import Entry, Ledger, frontmatter

Status = Literal["imported", "unchanged", "skipped", "failed"]


class Result(TypedDict):
    input: str
    status: Status
    path: str | None  # the note that holds these bytes
    supersedes: str | None
    message: str | None


def import_files(
    settings: Settings,
    arguments: Sequence[str],
    *,
    into: str = DEFAULT_FOLDER,
    dry_run: bool = False,
    seconds: float = 120,
) -> Iterator[Result]:
    """A result for each file, as it is done. A dry run does everything but write."""
    gate = Gate.of(settings)
    listing = gate.scan()
    destination = Destination(gate, listing, settings, into)
    with closing(Converter(seconds)) as converter:
        run = _Run(gate, Ledger(gate, listing), destination, converter, dry_run)
        for argument in arguments:
            for found in find_inputs(gate, listing, argument):
                try:
                    yield run.one(found)
                except Unfit as error:
                    passed_over = isinstance(error, Unwanted) and not found.named
                    yield _result(found, "skipped" if passed_over else "failed", message=str(error))


def _result(
    found: Input, status: Status, path: str | None = None, old: str | None = None, message: str | None = None
) -> Result:
    return Result(input=well_formed(found.path), status=status, path=path, supersedes=old, message=message)


class _Run:
    def __init__(
        self, gate: Gate, ledger: Ledger, destination: Destination, converter: Converter, dry_run: bool
    ) -> None:
        self.gate = gate
        self.ledger = ledger
        self.destination = destination
        self.converter = converter
        self.dry_run = dry_run

    def one(self, found: Input) -> Result:
        if found.fault:
            raise found.fault
        data = read_input(self.gate, found.path)
        sha256, key = hashlib.sha256(data).hexdigest(), origin_key(self.gate, found.path)
        old = self.ledger.latest(key)
        if same := self.ledger.by_hash.get(sha256):
            remark = None
            if old and old.sha256 != sha256:
                remark = (
                    f"These bytes were imported before, so {old.path} still stands as its latest version."
                )
            return _result(found, "unchanged", same.path, message=remark)

        document = to_markdown(found.origin, data, self.converter, found.named)
        remarks = [document.remark]
        if not old and (namesake := self.ledger.by_origin.get(found.origin)):
            remarks.append(f"It does not supersede {namesake.path}, which came from another folder.")
        today = datetime.now(UTC).date().isoformat()
        entry = Entry("", found.origin, key, sha256, today, (old.path,) if old else ())
        note = f"{frontmatter(entry)}\n{document.markdown}\n".encode()
        if len(note) > MAX_NOTE_BYTES:
            raise Unfit(TOO_LONG)
        while not self._create(path := self.destination.claim(found.origin, self.ledger.protected), note):
            # Another import got there first, perhaps with this very file.
            if rival := self.gate.find(path):
                self.ledger.read(rival)
            if same := self.ledger.by_hash.get(sha256):
                return _result(found, "unchanged", same.path)
        self.ledger.add(entry._replace(path=path))
        return _result(
            found, "imported", path, old.path if old else None, " ".join(filter(None, remarks)) or None
        )

    def _create(self, path: str, note: bytes) -> bool:
        try:
            if not self.dry_run:
                self.gate.create(path, note)
        except FileExistsError:
            return False
        except UnicodeEncodeError as error:
            raise Unfit("Its name cannot be written in this locale; set PYTHONUTF8=1.") from error
        except OSError as error:
            raise Unfit(
                f"{path} cannot be written ({error.strerror}); put that right and import again."
            ) from error
        return True
