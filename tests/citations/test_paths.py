import pytest

from tests.repositories import commit
from vaultkit.citations.paths import CodePaths

CITED = ["util.py", "tests/util.py", "./src/caf\xe9.py"]


@pytest.mark.parametrize(
    ("path", "covered"),
    [
        ("util.py", CITED[:1]),
        ("tests/util.py", CITED[1:2]),
        ("src/cafe\u0301.py", CITED[2:]),
        ("{repo}/tests/util.py", CITED[1:2]),
        ("{repo}/src", CITED[2:]),
        ("C:\\other\\checkout\\src", CITED[2:]),
        ("{repo}", CITED),
        (".", CITED),
        ("test", []),
    ],
)
def test_a_path_covers_its_file_or_those_in_its_folder(tmp_path, path, covered):
    repo = commit(tmp_path / "repo")
    assert list(filter(CodePaths([path.format(repo=repo)], repo).cover, CITED)) == covered
