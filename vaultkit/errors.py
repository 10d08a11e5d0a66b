"""Every error that vaultkit raises on purpose. A message names the cause and the cure."""

from collections.abc import Iterable


class VaultkitError(Exception):
    """The base of all of vaultkit's errors."""


class ConfigError(VaultkitError):
    """The vault cannot be found, or a setting is wrong."""


class RequestError(VaultkitError):
    """An argument is wrong, or asks for more than a budget allows."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))  # it may quote an argument


class NotFoundError(RequestError):
    """No such note, heading or block. A protected note gives this error too."""


class NotReadyError(VaultkitError):
    """The index is still being built; the same call will work later."""


class ModelError(VaultkitError):
    """A model cannot be fetched, made or loaded."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that suggests the nearest choice, with a leading space, or nothing."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:100], list(choices), n=1)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
