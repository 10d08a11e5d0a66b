import pytest

from tests.retrieval.answers import OTHERS
from vaultkit.retrieval.recall import recall
from vaultkit.vault import keeper_of

NOTES = {
    **OTHERS,
    "Ops.md": "The zorblax quota is 42 widgets per flimflam.",
    "Office.md": "Standups are on Monday. Coffee is in the kitchen, and plants need water. The staging password "
    "rotation is every ninety days. Parking is behind the building. Visitors sign in at reception.",
    "Payment retries.md": "Failed card payments are retried three times with exponential backoff.",
}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("how do we retry failed payments", ["Payment retries.md"]),
        ("What is the zorblax quota?", ["Ops.md"]),
        ("staging password rotation", ["Office.md"]),
        (
            "Can you help me implement retries for failed card payments in billing.py? Follow our conventions.",
            ["Payment retries.md"],
        ),
        ("zorblax", []),
        ("raise the disk quota of the staging server", []),
        ("fix the failing test and run it three times", []),
        ("the", []),
    ],
)
def test_it_speaks_on_a_strong_match_alone(vault_of, with_model, prompt, expected):
    vault = vault_of(NOTES)
    vault.index()
    assert [passage["path"] for passage in recall(keeper_of(vault), prompt)] == expected
