import json
import socket

import pytest

from vaultkit.errors import ConfigError

OWN = '[audit]\npage_schemas = { recipe = "recipe.json" }'
RECIPE = "---\ntype: Recipe\nserves: many\n---\n## ingredients:\n"


def test_a_vault_opts_in(find):
    files = {"A.md": "---\ntype: decision\nstatus: maybe\nupdated: soon\n---\n## Context\n## Decision\n"}
    assert find(files, "schema-violation") == []
    [finding] = find(
        {"vaultkit.toml": '[audit]\npage_schemas = { decision = "builtin" }'}, "schema-violation"
    )
    violations = finding["details"]["violations"]
    assert [(each.get("property") or each["section"], each["line"]) for each in violations] == [
        ("status", 3),
        ("updated", 4),
        ("Consequences", 1),
    ]
    assert violations[1]["message"] == "updated: 'soon' is not a date such as 2026-03-24"


def test_sources_fit_whether_imported_or_written(find):
    imported = f'type: source\nvaultkit: source\norigin: a.pdf\nsha256: "{"0" * 64}"\nimported: 2026-01-02'
    files = {
        "vaultkit.toml": '[audit]\npage_schemas = { source = "builtin" }',
        "Imported.md": f"---\n{imported}\n---\n",
        "Written.md": "---\ntype: source\n---\n",
        "Damaged.md": "---\ntype: source\nsha256: abc\n---\n",
    }
    assert [each["paths"] for each in find(files, "schema-violation")] == [["Damaged.md"]]


def test_a_vaults_own_schema(find):
    schema = {
        "properties": {"serves": {"$ref": "#/$defs/count"}},
        "requiredSections": ["Ingredients", "Method"],
        "$defs": {"count": {"type": "integer"}},
    }
    [finding] = find(
        {"vaultkit.toml": OWN, "recipe.json": json.dumps(schema), "A.md": RECIPE}, "schema-violation"
    )
    assert finding["reason"].endswith(
        "serves: 'many' is not of type 'integer'; the section \"Method\" is missing."
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "not a .json file in the vault"),
        ("{", "not valid JSON"),
        ("[]", "not a JSON Schema"),
        ('{"type": 3}', "not a valid JSON Schema"),
        ('{"properties": {"serves": {"pattern": "("}}}', "not a valid JSON Schema"),
        ('{"requiredSections": "A"}', "must be a list"),
        ('{"$ref": "#"}', "without end"),
        ('{"$ref": "#/nowhere"}', "not in that file"),
    ],
)
def test_a_bad_schema_is_named(find, text, cause):
    files = {"vaultkit.toml": OWN, "A.md": RECIPE} | ({"recipe.json": text} if text else {})
    with pytest.raises(ConfigError, match=f"recipe.json.*{cause}"):
        find(files, "schema-violation")


def test_a_reference_is_never_fetched(find):
    with socket.create_server(("127.0.0.1", 0)) as server:
        schema = json.dumps({"$ref": f"http://127.0.0.1:{server.getsockname()[1]}/x.json"})
        with pytest.raises(ConfigError, match="fetches nothing"):
            find({"vaultkit.toml": OWN, "recipe.json": schema, "A.md": RECIPE}, "schema-violation")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
