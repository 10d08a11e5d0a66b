"""What a converter gives, or raises."""

from typing import NamedTuple

from vaultkit.errors import VaultkitError


class Document(NamedTuple):
    markdown: str
    remark: str | None = None  # something that the owner should check


class Unfit(VaultkitError):
    """A file cannot be imported. The message gives the cause and the cure, but not the file's name."""


class Unwanted(Unfit):
    """A failure if the owner named the file, but only a skip if it was found in a folder."""
