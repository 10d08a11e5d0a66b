"""Whether a note has the heading or block that a link asks for."""

from vaultkit.notes.model import Note
from vaultkit.notes.sections import find_heading, heading_key, heading_path


class Anchors:
    """A note's headings and blocks, ready for many look-ups."""

    def __init__(self, note: Note) -> None:
        self._headings = note.headings
        self._ids = {block.id.lower() for block in note.blocks}
        self._indexes: dict[str, list[int]] = {}
        for index, heading in enumerate(note.headings):
            self._indexes.setdefault(heading_key(heading.text), []).append(index)

    def __contains__(self, fragment: str) -> bool:
        name = fragment.strip("# ")
        if "#" not in name:
            if name.startswith("^"):
                return name[1:].lower() in self._ids
            if name.startswith("[^") and name.endswith("]"):  # footnotes are not checked
                return True
        keys = heading_path(fragment)
        if len(keys) <= 1:
            return not keys or keys[0] in self._indexes
        named = sorted(index for key in set(keys) for index in self._indexes.get(key, ()))
        return find_heading([self._headings[index] for index in named], fragment) is not None
