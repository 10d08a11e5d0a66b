"""The schemas are held to what vaultkit really prints and accepts."""

import json
import shutil
import tomllib
import typing
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.command_line import cli
from vaultkit import ConfigError, Vault
from vaultkit.config import files
from vaultkit.config.settings import BUDGET_RANGES, FINDING_KINDS
from vaultkit.retrieval import answers

ROOT = Path(__file__).parent.parent
NOTE = "wiki/Payment retries.md"


def schema(name):
    return json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text("utf-8"))


def validator(name):
    return Draft202012Validator(schema(name))


@pytest.fixture
def sample(tmp_path, with_model):
    return shutil.copytree(
        ROOT / "sample-vault", tmp_path / "sample", ignore=shutil.ignore_patterns(".vaultkit")
    )


@pytest.mark.parametrize("path", sorted((ROOT / "schemas").rglob("*.json")), ids=lambda path: path.name)
def test_is_a_valid_schema(path):
    Draft202012Validator.check_schema(json.loads(path.read_text("utf-8")))


def test_outputs_fit(sample):
    for name, *args in [
        ("doctor", "doctor"),
        ("index", "index"),
        ("doctor", "doctor"),
        ("search", "search", "retry at a fixed interval", "--explain", "--limit", 10),
        ("search", "search", "paymnts", "--scope", "source"),
        ("metadata", "info", NOTE),
        ("section", "read", NOTE, "--max-chars", 20),
        ("section", "read", NOTE, "--heading", "Schedule"),
        ("related", "related", NOTE, "--similar"),
        ("context", "context", "retry failed payments", "--max-chars", 900),
        ("list", "list", "--scope", "tier2"),
        *(("policy", "policy", *path) for path in ([], [NOTE], ["wiki"], ["private/a.md"], ["new.md"])),
    ]:
        result = cli(*args, "--vault", sample, "--json")
        assert result.code == 0, result.err
        validator(name).validate(result.json)
    validator("overview").validate(Vault(sample).get_vault_overview())
    validator("doctor").validate(cli("doctor", "--json", "--vault", sample / "nothing").json)
    (sample / "vaultkit.toml").unlink()
    validator("init").validate(cli("init", sample, "--yes", "--json").json)
    validator("config").validate(tomllib.loads((sample / "vaultkit.toml").read_text("utf-8")))


@pytest.mark.parametrize(
    "name", ["search", "metadata", "section", "related", "context", "list", "overview", "index"]
)
def test_has_the_fields_of_the_python_type(name):
    def compare(kind, described):
        if typing.is_typeddict(kind):
            fields = typing.get_type_hints(kind)
            assert set(described["properties"]) == set(fields)
            assert set(described["required"]) == kind.__required_keys__
            for field, inner in fields.items():
                compare(inner, described["properties"][field])
        elif typing.get_origin(kind) is list:
            compare(typing.get_args(kind)[0], described["items"])
        elif typing.get_origin(kind) is typing.Literal:
            assert described["enum"] == list(typing.get_args(kind))

    compare(getattr(answers, f"{name.title()}Answer"), schema(name))


def test_configuration_has_the_loaders_keys():
    described = schema("config")["properties"]
    assert set(described) == set(files.CONFIG_KEYS)
    for section, keys in files.CONFIG_KEYS.items():
        if isinstance(keys, dict):
            assert set(described[section]["properties"]) == set(keys)
    budgets = described["budgets"]["properties"]
    assert {key: (each["minimum"], each["maximum"]) for key, each in budgets.items()} == BUDGET_RANGES
    assert described["audit"]["properties"]["skip"]["items"]["enum"] == list(FINDING_KINDS)


def test_configuration_agrees_with_the_loader():
    texts = [
        "",
        " ",
        "open",
        "none",
        "a/b",
        "a/",
        "/a",
        "../a",
        "a/*",
        "a\\b",
        "~/a",
        ".",
        "orphan-note",
        "x" * 1025,
    ]
    numbers = [-1, 0, 0.05, 0.5, 1, 25, 26, 1_001, 16_000, 16_384, 36_501, 2**31 + 1, True]
    values = [
        *texts,
        *numbers,
        [],
        *([each] for each in [*texts, 1]),
        {"a": ["b"]},
        {"a": 1},
        {"a": "b.json"},
    ]
    config = validator("config")
    for section, keys in files.CONFIG_KEYS.items():
        for key in keys if isinstance(keys, dict) else [None]:
            for value in values:
                table = {section: {key: value} if key else value}
                try:
                    accepted = bool(files.checked(table, files.CONFIG_KEYS, "test"))
                except ConfigError:
                    accepted = False
                if key != "languages" or accepted:  # which stemmers there are depends on the library
                    assert config.is_valid(table) == accepted, table


@pytest.mark.parametrize("path", [*sorted(ROOT.glob("policies/*.toml")), ROOT / "sample-vault/vaultkit.toml"])
def test_shipped_settings_fit(path):
    validator("config").validate(tomllib.loads(path.read_text("utf-8")))
