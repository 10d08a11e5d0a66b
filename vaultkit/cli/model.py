"""`vaultkit model pull` and `vaultkit model distill`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.config.discovery import absolute, find_vault
from vaultkit.config.environment import strongest
from vaultkit.errors import ConfigError, ModelError
from vaultkit.models.hub import is_hub_name
from vaultkit.models.locate import DEFAULT_MODEL, DISTILLED_MODEL, find_model


def pull(
    common: Common,
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            help=f"A model2vec model or a cross-encoder. Default: the configured model, else {DEFAULT_MODEL}.",
        ),
    ] = None,
) -> None:
    """Download a model from huggingface.co.

    Example: vaultkit model pull
    """
    name = _wanted(_configured(common)) if name is None else name
    folder = _pull(name)
    if common.json:
        output.print_json({"name": name, "folder": str(folder)})
    else:
        output.say(f"{name} is ready, in {folder}")


def distill(
    common: Common,
    folder: Annotated[
        str | None,
        typer.Option("--output", metavar="DIR", help="Default: your cache folder, where vaultkit finds it."),
    ] = None,
) -> None:
    """Make an embedding model, where the default one cannot be downloaded.

    It needs the extra "distill", downloads all-MiniLM-L6-v2, and takes about half a minute.

    Example: vaultkit model distill
    """
    from vaultkit.models import distill as distilling

    _quieten_hub()
    output.note(f"Distilling {distilling.TEACHER} ...")
    made = distilling.distill(absolute(folder) if folder else None, output.progress("Distilling"))
    if common.json:
        output.print_json({"name": made.name if folder else DISTILLED_MODEL, "folder": str(made)})
    else:
        output.say(f"The model is ready, in {made}")
    if folder:
        output.note("To use it, set VAULTKIT_MODEL to that folder.")


def offer_model(configured: str | None) -> bool:
    """Asks whether to download a model that is missing. Tells whether one was downloaded."""
    if (
        not output.interactive()
        or (configured and not is_hub_name(configured))
        or not find_model(configured)[1]
    ):
        return False
    name = _wanted(configured)
    if not output.confirm(f"Download the embedding model {name} from huggingface.co, to search by meaning?"):
        return False
    try:
        _pull(name)
    except ModelError as error:
        output.warn(str(error))
        return False
    return True


def _configured(common: Common) -> str | None:
    from vaultkit.config.load import load_settings

    try:
        find_vault(common.vault, os.environ)
    except ConfigError:
        if common.vault is not None:
            raise
        given = strongest(os.environ, "MODEL")
        return given.value if given and not os.path.isdir(given.value) else None
    return load_settings(common.options()).search.model


def _wanted(configured: str | None) -> str:
    return configured if configured and configured != "none" and is_hub_name(configured) else DEFAULT_MODEL


def _pull(name: str) -> Path:
    from vaultkit.models import fetch

    _quieten_hub()
    return fetch.pull(name)


def _quieten_hub() -> None:
    """The hub's client reads these when it is first imported."""
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    if not output.interactive():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
