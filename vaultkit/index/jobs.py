"""Turning lists of notes into build jobs, and running them."""

from collections.abc import Callable, Mapping, Sequence

from vaultkit.index.build import Built, Item, Job, build
from vaultkit.index.plan import segment_size
from vaultkit.index.segment import CATALOGUE, POSTINGS, Segment
from vaultkit.index.setup import Setup
from vaultkit.index.workers import cores, run_in_children
from vaultkit.policy.gate import Listing

Progress = Callable[[int, int], None]  # notes done, notes in all

# Below this many notes, starting a child takes longer than it saves.
_WORTH_CHILDREN = 600


def new_segments(
    notes: Mapping[str, bytes | None], listing: Listing, known: Sequence[Segment], parts: Sequence[str]
) -> list[Job]:
    """Jobs of even size for these notes. A note whose digest is known is not parsed again."""

    def item(path: str, digest: bytes | None) -> Item:
        for segment in known if digest else ():
            if digest and (row := segment.catalogue.rows_by_digest.get(digest)) is not None:
                return Item(listing.files[path].spelling, digest.hex(), segment.catalogue.facts(row))
        return Item(listing.files[path].spelling)

    items = [item(*note) for note in sorted(notes.items())]
    count = -(-len(items) // segment_size(len(listing.files)))
    if len(items) >= _WORTH_CHILDREN:
        count += -count % min(cores(), len(items) // (_WORTH_CHILDREN // 2))
    # Dealt out in turn, so that a folder of long notes does not fall to one worker.
    return [Job(items[start::count], [CATALOGUE, *parts]) for start in range(count)]


def completion(segment: Segment, listing: Listing, parts: Sequence[str]) -> Job:
    """The job that gives a segment those of the parts that it lacks."""
    catalogue = segment.catalogue
    items = [
        Item(
            listing.files[path].spelling if alive else None, catalogue.digest(row).hex(), catalogue.facts(row)
        )
        for row, (path, alive) in enumerate(zip(catalogue.paths, segment.alive, strict=True))
    ]
    return Job(items, [part for part in parts if part not in segment.parts])


def live_notes(segments: Sequence[Segment]) -> dict[str, bytes | None]:
    return {
        segment.catalogue.paths[row]: segment.catalogue.digest(row)
        for segment in segments
        for row in segment.alive.nonzero()[0].tolist()
    }


def run(
    setup: Setup, jobs: list[Job], progress: Progress | None, deliver: Callable[[int, Built], None]
) -> None:
    total, done = sum(len(job.items) for job in jobs), 0
    waiting = set(range(len(jobs)))
    embeds = any(part not in (CATALOGUE, POSTINGS) for job in jobs for part in job.parts)

    def advance(notes: int = 1) -> None:
        nonlocal done
        done = min(done + notes, total)
        if progress and total:
            progress(done, total)

    def finish(position: int, built: Built) -> None:
        deliver(position, built)
        waiting.remove(position)

    advance(0)
    if total >= _WORTH_CHILDREN:
        run_in_children(setup.gate, setup.model if embeds else None, jobs, advance, finish)
    # What a child could not do is done here, where a real fault shows its traceback.
    for position in sorted(waiting):
        finish(position, build(setup.gate, setup.embedder() if embeds else None, jobs[position], advance))
    if done < total:
        advance(total)
