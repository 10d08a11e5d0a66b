import pytest

from tests.command_line import cli
from vaultkit import RequestError, Vault


@pytest.fixture
def root(make_vault):
    return make_vault(
        {
            "vaultkit.toml": 'protected = ["private", "gone"]\n[authority]\ntier2 = ["wiki/Old/**"]',
            "wiki/a.md": "",
            "wiki/Old/b.md": "",
            "wiki/low.md": "---\nvaultkit: source\n---\n",
            "wiki/own.md": "---\nvaultkit: protected\n---\n",
            "other/c.md": "",
            "private/hidden.md": "",
        }
    )


def test_tree(root):
    answer = Vault(root).policy()
    assert set(answer["notes"].values()) == {1}
    assert {each["path"]: sum(each["notes"].values()) for each in answer["folders"]} == {
        "other": 1,
        "wiki": 4,
        "wiki/Old": 1,
    }
    result = cli("policy", "--vault", root)
    assert "Old/  1 tier2" in result.out
    assert "Excluded is not private" in result.out
    assert "hidden" not in result.out
    assert result.err.count("matches nothing") == 1
    assert '"gone"' in result.err


@pytest.mark.parametrize(
    ("path", "kind", "tier", "rule", "origin"),
    [
        ("wiki/a", "file", "tier1", "wiki/**", "preset curated (the default)"),
        ("wiki/Old/", "folder", "tier2", "wiki/Old/**", "vaultkit.toml"),
        ("wiki/new.md", "missing", "tier1", "wiki/**", "preset curated (the default)"),
        ("wiki/low.md", "file", "source", "vaultkit: source", "the note's properties"),
        ("wiki/own.md", "file", "protected", "vaultkit: protected", "the note's properties"),
        ("PRIVATE/hidden.md", "unknown", "protected", "private", "vaultkit.toml"),
        ("other/c.md", "file", "excluded", None, None),
    ],
)
def test_one_path(root, path, kind, tier, rule, origin):
    answer = Vault(root).policy(path)
    assert [answer[key] for key in ("kind", "tier", "rule", "origin")] == [kind, tier, rule, origin]
    assert (rule or "Excluded is not private") in cli("policy", path, "--vault", root).out


@pytest.mark.parametrize("path", ["../a.md", "/a.md", ".obsidian/app.json"])
def test_outside(root, path):
    with pytest.raises(RequestError, match="outside the vault"):
        Vault(root).policy(path)
