"""Settings from variables."""

import json
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from vaultkit.errors import ConfigError

PREFIXES = ("VAULTKIT_", "KNOWLEDGE_VAULT_")


class Given(NamedTuple):
    """A setting's text, and the variable or flag that gave it."""

    value: str
    origin: str

    def as_list(self) -> object:
        if not self.value.startswith("["):
            return [item.strip() for item in self.value.split(",") if item.strip()]
        try:
            return json.loads(self.value)
        except (ValueError, RecursionError) as error:
            raise ConfigError(f'{self.origin} is not a valid JSON array; write ["a", "b"] or a,b.') from error

    def as_integer(self) -> object:
        try:
            return int(self.value)
        except ValueError:
            return self.value


def variables(environ: Mapping[str, str], suffix: str) -> Iterator[Given]:
    """Each spelling of a variable that is set and not empty, the strongest first."""
    for prefix in PREFIXES:
        if value := environ.get(prefix + suffix, "").strip():
            yield Given(value, prefix + suffix)


def strongest(environ: Mapping[str, str], suffix: str, flag: str | None = None) -> Given | None:
    if flag is not None:
        return Given(flag, f"--{suffix.lower()}")
    return next(variables(environ, suffix), None)
