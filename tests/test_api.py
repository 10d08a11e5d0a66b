"""The public Python API is frozen: add to these lists, and change nothing in them."""

import inspect
import subprocess
import sys

import pytest

import vaultkit
from vaultkit import Vault

ERRORS = ["ConfigError", "ModelError", "NotFoundError", "NotReadyError", "RequestError", "VaultkitError"]
ANSWERS = ["Context", "Index", "List", "Metadata", "Overview", "Related", "Search", "Section"]
FILTERS = (
    "scope='default', project=None, type=None, status=None, folder=None, tags=None, properties=None, "
    "modified_after=None, modified_before=None"
)
SIGNATURES = {
    "__init__": "path=None, *, policy=None, protected_prefixes=(), sidecar=None, repo=None, model=None, "
    "require_config=False, watch=False, progress=None",
    "search_knowledge": f"query, *, {FILTERS}, limit=None, mode='hybrid', explain=False",
    "get_note_metadata": "path",
    "get_note_section": "path, heading=None, *, max_chars=None, offset=0",
    "get_related_notes": "path, *, limit=None, similar=False",
    "get_context": f"objective, *, {FILTERS}, code_paths=None, max_chars=None",
    "list_notes": f"*, {FILTERS}, sort='path', limit=None, cursor=None",
    "get_vault_overview": "*, scope='default'",
    "index": "*, verify=False, rebuild=False",
    "init": "",
    "policy": "path=None",
    "inventory": "",
    "audit": "*, only=(), skip=(), stale_days=None, max_bytes=None, max_lines=None, near_threshold=None",
    "review": "report, *, historical_prefixes=()",
    "close": "",
}


def test_the_public_names():
    assert sorted(vaultkit.__all__) == sorted(["Vault", *ERRORS, *(f"{name}Answer" for name in ANSWERS)])
    assert [getattr(vaultkit, name).__name__ for name in vaultkit.__all__] == vaultkit.__all__
    assert all(issubclass(getattr(vaultkit, name), vaultkit.VaultkitError) for name in ERRORS)
    assert not hasattr(vaultkit, "Snapshot")
    assert {name for name in vars(Vault) if name[0] != "_"} == {*SIGNATURES, "root"} - {"__init__"}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_signature(name):
    parameters = list(inspect.signature(getattr(Vault, name)).parameters.values())[1:]
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
    assert str(bare) == f"({SIGNATURES[name]})"


def test_answers_have_the_keys_of_their_types(make_vault):
    with Vault(make_vault({"a.md": "# A\nA walrus."}), policy="open") as vault:
        answers = {
            "Index": vault.index(),
            "Context": vault.get_context("walrus"),
            "List": vault.list_notes(),
            "Metadata": vault.get_note_metadata("a"),
            "Overview": vault.get_vault_overview(),
            "Related": vault.get_related_notes("a"),
            "Search": vault.search_knowledge("walrus"),
            "Section": vault.get_note_section("a", "A"),
        }
    for name in ANSWERS:
        assert set(answers[name]) == getattr(vaultkit, f"{name}Answer").__required_keys__


def test_a_missing_vault_is_named(tmp_path):
    with pytest.raises(vaultkit.ConfigError, match="nowhere"):
        Vault(tmp_path / "nowhere")


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, vaultkit; print(*{'numpy', 'whoosh', 'mcp', 'typer', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
