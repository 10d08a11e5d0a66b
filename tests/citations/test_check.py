import hashlib
import shutil

import pytest

from tests.repositories import PAY, commit, git, write
from vaultkit.citations import check
from vaultkit.citations.check import Verdict, holds, verdict
from vaultkit.citations.cite import cite
from vaultkit.citations.lines import code_span
from vaultkit.citations.repository import Repository
from vaultkit.errors import RequestError
from vaultkit.notes.model import Citation
from vaultkit.notes.parse import parse_note

CHARGE = "def charge(order):\n    total = sum(order.prices)\n    return math.ceil(total)"
CITED = Citation("src/pay.py", 4, 6, hashlib.sha256(CHARGE.encode()).hexdigest()[:12], 0)
EDITED = PAY.replace("ceil", "floor")


@pytest.fixture
def repo(tmp_path):
    return commit(tmp_path / "repo", {"src/pay.py": PAY, "README.md": "# Shop\n"})


@pytest.fixture(params=["with history", "by hash alone"])
def judge(request, repo):
    def judge(citation=CITED):
        if request.param == "by hash alone":
            shutil.rmtree(repo / ".git")
        return verdict(Repository(commit(repo), None), citation)

    return judge


def moved_to(path, first):
    return Verdict("moved", CITED._replace(path=path, first_line=first, last_line=first + 2))


@pytest.mark.parametrize(
    "text",
    [
        PAY,
        PAY.replace("\n", "\r\n"),
        PAY.replace("\n", " \t\n"),
        PAY.encode("utf-16"),
        PAY[: PAY.index("\n\n\nR")],
    ],
)
def test_unchanged_code_is_intact_whatever_ends_its_lines(repo, judge, text):
    write(repo, {"src/pay.py": text})
    assert judge() == Verdict("intact")


@pytest.mark.parametrize("added", [2, 5_000])
def test_code_moved_within_its_file(repo, judge, added):
    write(repo, {"src/pay.py": "# remark\n" * added + PAY})
    assert judge() == moved_to("src/pay.py", 4 + added)


def test_of_several_copies_the_nearest_is_taken(repo, judge):
    write(repo, {"src/pay.py": f"\n{PAY}{PAY}", "a/pay.py": PAY})
    assert judge() == moved_to("src/pay.py", 5)


def test_code_moved_to_another_file(repo, judge):
    write(repo, {"src/pay.py": "RATE = 2\n", "lib/billing.py": CHARGE.replace("\n", " \r\n")})
    assert judge() == moved_to("lib/billing.py", 1)


def test_a_renamed_file(repo, judge):
    git(repo, "mv", "src", "shop")
    assert judge() == moved_to("shop/pay.py", 4)


@pytest.mark.parametrize(
    "text", [EDITED, PAY.replace("    ", "\t"), PAY.replace("def", "async def"), "x\n", ""]
)
def test_edited_code_has_changed(repo, judge, text):
    write(repo, {"src/pay.py": text})
    assert judge() == Verdict("changed")


def test_a_deleted_file_has_vanished(repo, judge):
    git(repo, "rm", "src/pay.py")
    assert judge() == Verdict("vanished")


@pytest.mark.parametrize("lines", [(0, 2), (6, 4), (1, 999_999_999)])
def test_an_impossible_range_does_not_hold(repo, lines):
    assert not holds(Repository(repo, None), CITED._replace(first_line=lines[0], last_line=lines[1]))


def test_the_working_tree_counts_and_untracked_files_do_not(repo):
    write(repo, {"src/pay.py": EDITED, "copy.py": PAY})
    assert not holds(Repository(repo, None), CITED)
    git(repo, "add", "copy.py")
    assert holds(Repository(repo, None), CITED)


def test_history_finds_what_the_bound_on_hashing_would_miss(repo, monkeypatch):
    monkeypatch.setattr(check, "MAX_HASHES_EACH", 100)
    commit(repo, {"src/pay.py": EDITED, "src/long.py": "pass\n" * 200, "zoo/far.txt": PAY})
    assert verdict(Repository(repo, None), CITED) == moved_to("zoo/far.txt", 4)
    shutil.rmtree(repo / ".git")
    assert verdict(Repository(commit(repo), None), CITED) == Verdict("changed", complete=False)


@pytest.mark.parametrize("path", ["src/pay.py", "vendor/pay.py"])
def test_a_twin_that_was_there_all_along_does_not_hide_an_edit(repo, path):
    commit(repo, {"src/pay.py": f"{PAY}# end\n", path: PAY * 2})
    write(repo, {"src/pay.py": (repo / "src/pay.py").read_text().replace("ceil", "floor", 1)})
    assert verdict(Repository(repo, None), CITED) == Verdict("changed")


def test_a_longer_citation_is_followed_within_its_file(repo, judge):
    whole = cite(Repository(repo, None), "src/pay.py:1-9", repo)
    write(repo, {"src/pay.py": f"# remark\n{PAY}"})
    assert judge(whole) == Verdict("moved", whole._replace(first_line=2, last_line=10))


def test_a_repository_with_no_commit_yet(tmp_path):
    write(tmp_path, {"new.py": PAY})
    git(tmp_path, "init")
    git(tmp_path, "add", "new.py")
    assert verdict(Repository(tmp_path, None), CITED) == moved_to("new.py", 4)


def test_cite_takes_a_path_from_the_repository_or_the_current_folder(repo, monkeypatch):
    monkeypatch.chdir(repo / "src")
    for place in ("src/pay.py:4-6", "pay.py:4-6", f"{repo}/src/pay.py#L4-L6", "./src/../src/pay.py:4-6"):
        assert cite(Repository(repo / "src", None), place, repo) == CITED


@pytest.mark.parametrize(
    "path", ["a b.py", "tick`s.py", "caf\u0065\u0301.py", "a:1#L2.py", "*.py", ".ci/run"]
)
def test_a_note_gives_back_the_citation_that_was_pasted(repo, path):
    repository = Repository(commit(repo, {path: "x = 1\n\fy = 2\n"}), None)
    made = cite(repository, f"{path}:2", repo)
    (read,) = parse_note(f"See {code_span(made)}.\n".encode()).citations
    assert read == made._replace(line=1)
    assert verdict(repository, read) == Verdict("intact")


@pytest.mark.parametrize(
    ("place", "cause"),
    [
        ("src/pay.py", "names no lines"),
        ("src/pay.py:6-4", "no range"),
        ("src/pay.py:0", "no range"),
        ("src/pay.py:4-10", "ends at line 9"),
        ("src/pay.py:2-3", "blank"),
        ("src:1", "git tracks"),
        ("logo.png:1", "not a text file"),
        ("../outside.py:1", "git tracks"),
    ],
)
def test_cite_refuses(repo, place, cause):
    commit(repo, {"logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "../outside.py": PAY})
    with pytest.raises(RequestError, match=cause):
        cite(Repository(repo, None), place, repo)
