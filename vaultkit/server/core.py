"""The `knowledge-vault-mcp` script: four tools over stdio."""

import argparse
import os
import sys

from vaultkit import __version__
from vaultkit.config.settings import Options
from vaultkit.errors import VaultkitError
from vaultkit.server.run import serve


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="knowledge-vault-mcp",
        description="Serve a vault's four core MCP tools over stdio. `vaultkit serve` offers all seven.",
        epilog="Example: KNOWLEDGE_VAULT_ROOT=~/Notes knowledge-vault-mcp",
        allow_abbrev=False,
    )
    parser.add_argument("--vault", metavar="FOLDER", help="the vault's folder")
    parser.add_argument("--policy", help="a preset (curated, open, para) or a policy file")
    parser.add_argument(
        "--protected-prefix", action="append", default=[], metavar="PATH", help="never open this; repeatable"
    )
    parser.add_argument("--sidecar", metavar="FOLDER", help="where to keep the index")
    parser.add_argument("--require-config", action="store_true", help="refuse a vault without vaultkit.toml")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    given = parser.parse_args()
    options = Options(
        given.vault,
        given.policy,
        tuple(given.protected_prefix),
        given.sidecar,
        require_config=given.require_config,
    )
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads cost more than our products gain
    try:
        serve(options, core=True)
    except VaultkitError as error:
        sys.exit(f"knowledge-vault-mcp: {error}")


if __name__ == "__main__":
    main()
