"""`vaultkit index`."""

from typing import Annotated

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.errors import counted


def index(
    common: Common,
    verify: Annotated[
        bool, typer.Option("--verify", help="Hash every note, whatever its size and times.")
    ] = False,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Discard the index and start over.")] = False,
) -> None:
    """Bring the index up to date.

    Every command does this by itself; running it ahead spares the first search the wait.

    Example: vaultkit index --vault ~/Notes
    """
    from vaultkit.vault import keeper_of

    vault = common.open()
    setup = keeper_of(vault).setup()
    if not common.json and output.interactive() and setup.model_warning:
        from vaultkit.cli.model import offer_model

        if offer_model(setup.settings.search.model):
            vault = common.open()
    answer = vault.index(verify=verify, rebuild=rebuild)
    if common.json:
        output.print_json(answer)
    else:
        output.say(
            f"{counted(answer['notes'], 'note')} and {counted(answer['passages'], 'passage')} "
            f"indexed ({answer['parsed']:,} parsed, {answer['removed']:,} removed). "
            f"Search is {'hybrid' if answer['mode'] == 'hybrid' else 'by keyword only'}."
        )
    setup = keeper_of(vault).setup()
    if setup.model_warning:
        output.warn(setup.model_warning)
    if not setup.settings.policy_chosen and keeper_of(vault).catalogue().mostly_unmatched:
        from vaultkit.owner.policy import no_policy_message

        output.warn(no_policy_message(setup))
