import json

import pytest
from jsonschema import Draft202012Validator

from vaultkit import Vault
from vaultkit.config.packaged import packaged
from vaultkit.policy.gate import Gate


@pytest.fixture
def valid():
    """Checks a document against one of the shipped schemas, and returns it."""

    def check(name, document):
        schema = json.loads(packaged("schemas", f"{name}.schema.json").read_text())
        Draft202012Validator(schema).validate(json.loads(json.dumps(document)))
        return document

    return check


@pytest.fixture
def find(make_vault, valid):
    """Writes files into the test's vault, and returns the findings of some kinds."""

    def run(files, *kinds, policy="open", **thresholds):
        report = Vault(make_vault(files), policy=policy).audit(only=kinds, **thresholds)
        return valid("report", report)["findings"]

    return run


@pytest.fixture
def opened(monkeypatch):
    """The paths that the gate is asked to open."""
    paths, real = [], Gate._open
    monkeypatch.setattr(Gate, "_open", lambda gate, file: paths.append(file.path) or real(gate, file))
    return paths
