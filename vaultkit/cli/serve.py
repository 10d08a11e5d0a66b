"""vaultkit serve."""

from typing import Annotated

import typer

from vaultkit.cli.options import Common


def serve(
    common: Common,
    http: Annotated[
        bool, typer.Option("--http", help="Serve Streamable HTTP on loopback, behind a bearer token.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=0, max=65_535, metavar="N", help="The HTTP port; 0 picks a free one. Default: 8765."
        ),
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="127.0.0.1 (the default) or ::1.")
    ] = None,
    access_log: Annotated[
        str | None, typer.Option(metavar="FILE", help="Add a JSON line for each call to this file.")
    ] = None,
) -> None:
    """Serve the vault to agents over MCP, read-only.

    Example: vaultkit serve --vault ~/Notes --require-config
    """
    from vaultkit.server import run
    from vaultkit.server.loopback import DEFAULT_PORT, Address

    if not http and (port is not None or host is not None):
        raise typer.BadParameter("--port and --host are for HTTP; add --http.")
    address = Address("127.0.0.1" if host is None else host, DEFAULT_PORT if port is None else port)
    run.serve(common.options(), http=address if http else None, access_log=access_log)
