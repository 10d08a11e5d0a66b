import json

import pytest
from jsonschema import validate

from vaultkit.cli.app import run
from vaultkit.config.packaged import packaged

NOTES = {
    "vaultkit.toml": 'protected = ["wiki/Private"]\n',
    "wiki/Retries.md": "# Payment retries\n\nFailed payments are retried with exponential backoff and jitter.\n",
    "wiki/Rota.md": "# Rota\n\nThe pager rotates weekly.\n",
    "wiki/Private/Pay.md": "# Pay\n\nSalary bands by engineering level.\n",
    "Inbox/Draft.md": "# Draft\n\nMigrate the warehouse cluster.\n",
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES, "Zoë's notes")


@pytest.fixture
def setup(vault, capsys):
    """Runs `vaultkit setup --yes --json`. Returns its answer, or with `fails`, its error."""

    def call(*args, fails=False, on=vault):
        code = run(["setup", *map(str, args), "--vault", str(on), "--yes", "--json"])
        out, err = capsys.readouterr()
        assert code == (1 if fails else 0), err
        if fails:
            return err
        validate(answer := json.loads(out), json.loads(packaged("schemas", "setup.schema.json").read_text()))
        return answer

    return call
