import pytest

from vaultkit import Vault


@pytest.fixture
def vault_of(make_vault):
    """Opens {path: text} under the `open` policy: Archive is tier2, raw is source, Templates is excluded.

    A second call in one test adds to the same folder and replaces its settings.
    """

    def make(files, config=""):
        return Vault(make_vault({**files, "vaultkit.toml": f'policy = "open"\n{config}'}))

    return make
