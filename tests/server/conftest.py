import pytest

NOTES = {
    "vaultkit.toml": 'protected = ["wiki/Vault7"]\n',
    "wiki/Retries.md": "---\ntype: guide\n---\n# Retries\n\nRetry with backoff. See [[Café 100% 支付]].\n\n"
    "## Limits & caps\n\nFive attempts.\n",
    "wiki/Café 100% 支付.md": "# Café\n\nEspresso 支付.\n",
    "wiki/Long.md": "word " * 3_000,
    "wiki/Team/Rota.md": "# Rota\n\nThe pager rotates weekly.\n",
    "wiki/Vault7/Pay.md": "# Pay\n\nSalaries, with backoff.\n",
    "raw/Call.md": "# Call\n\nA transcript on backoff.\n",
}


@pytest.fixture
def vault(make_vault):
    return make_vault(NOTES)
