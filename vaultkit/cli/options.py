"""The flags that every command takes. A command gets them all by having a parameter `common: Common`."""

from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from vaultkit.cli import output
from vaultkit.config.settings import Options

if TYPE_CHECKING:
    from vaultkit.vault import Vault


def _flag(name: str, metavar: str | None, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, rich_help_panel="Common options")


class Common(NamedTuple):
    vault: Annotated[
        str | None,
        _flag("--vault", "FOLDER", "The vault. Default: VAULTKIT_VAULT, else the nearest one upward."),
    ] = None
    policy: Annotated[
        str | None, _flag("--policy", "NAME", "A preset (curated, open, para) or a policy file.")
    ] = None
    protected_prefixes: Annotated[
        list[str] | None, _flag("--protected-prefix", "PATH", "A folder or file never to open. Repeatable.")
    ] = None
    sidecar: Annotated[str | None, _flag("--sidecar", "FOLDER", "Keep the index there instead.")] = None
    repo: Annotated[str | None, _flag("--repo", "FOLDER", "The code repository that notes cite.")] = None
    require_config: Annotated[bool, _flag("--require-config", None, "Fail if vaultkit.toml is missing.")] = (
        False
    )
    json: Annotated[bool, _flag("--json", None, "Print JSON.")] = False
    debug: Annotated[bool, _flag("--debug", None, "Show tracebacks.")] = False

    def options(self) -> Options:
        """For `load_settings`, which needs no NumPy."""
        protected = tuple(self.protected_prefixes or ())
        return Options(self.vault, self.policy, protected, self.sidecar, self.repo, None, self.require_config)

    def open(self) -> "Vault":
        """The vault, with a progress bar while it indexes on a terminal. This imports NumPy."""
        from vaultkit.vault import Vault

        return Vault(
            self.vault,
            policy=self.policy,
            protected_prefixes=self.protected_prefixes or (),
            sidecar=self.sidecar,
            repo=self.repo,
            require_config=self.require_config,
            progress=output.progress("Indexing"),
        )
