import os
import shutil

import pytest

from tests.repositories import PAY, commit, git, write
from vaultkit.citations.check import Verdict, verdict
from vaultkit.citations.lines import digest_of, lines_of
from vaultkit.citations.repository import Repository
from vaultkit.errors import VaultkitError
from vaultkit.notes.model import Citation
from vaultkit.policy.gate import Gate

MARKED = f"---\nvaultkit: protected\n---\n{PAY}"


def citing(path):
    return Citation(path, 4, 6, digest_of(lines_of(PAY)[3:6]), 1)


def test_nothing_outside_or_untracked_is_read(tmp_path):
    write(tmp_path, {"outside/pay.py": PAY})
    repo = commit(tmp_path / "repo", {"swapped/pay.py": "", "swapped.py": "", "pipe.py": ""})
    (repo / "link.py").symlink_to(tmp_path / "outside/pay.py")
    commit(repo)
    shutil.rmtree(repo / "swapped")
    (repo / "swapped").symlink_to(tmp_path / "outside")
    (repo / "swapped.py").unlink()
    (repo / "swapped.py").symlink_to(tmp_path / "outside/pay.py")
    (repo / "pipe.py").unlink()
    os.mkfifo(repo / "pipe.py")
    write(repo, {"untracked.py": PAY, ".git/pay.py": PAY})
    paths = ["link.py", "swapped/pay.py", "swapped.py", "pipe.py", "untracked.py", ".git/pay.py", "a\0b"]
    for path in [*paths, "../outside/pay.py", f"{tmp_path}/outside/pay.py", ":(top)*", "--all"]:
        assert verdict(Repository(repo, None), citing(path)) == Verdict("vanished"), path


@pytest.mark.parametrize(
    ("vault", "repo", "base"),
    [("top/docs/vault", "top", "docs/vault/"), ("top", "top", ""), ("top", "top/code", "")],
)
def test_protected_is_missing_wherever_the_vault_lies(tmp_path, vault, repo, base):
    hidden = {"Private/pay.py": PAY, "Private/.env": PAY, "marked.md": MARKED, ".trash/old.md": PAY}
    folder = commit(tmp_path / repo, {base + path: text for path, text in hidden.items()})
    (tmp_path / "alias").symlink_to(tmp_path / vault)
    gate = Gate(tmp_path / "alias", ["private", "code/private"])
    for path in [*hidden, "missing.py"]:
        assert verdict(Repository(folder, gate), citing(base + path)) == Verdict("vanished"), path

    shown = [base + path for path in ("open.md", "open.py", ".github/ci.yml")]
    commit(folder, dict.fromkeys(shown, PAY))
    assert [Repository(folder, gate).text(path) for path in shown] == [PAY] * 3


def test_the_history_of_a_protected_file_is_not_read(tmp_path):
    repo = commit(tmp_path / "repo", {"private/a.py": PAY, "note.md": PAY, "open.py": PAY})
    repository = Repository(repo, Gate(repo, ["private"]))
    assert repository.history("private/a.py") == repository.history("note.md") == {}
    assert set(repository.history("open.py").values()) == {PAY}


def test_a_repository_under_a_protected_prefix_is_refused(tmp_path):
    repo = commit(tmp_path / "private/code", {"pay.py": PAY})
    with pytest.raises(VaultkitError, match="protected prefix"):
        Repository(repo, Gate(tmp_path, ["private"]))


def test_the_repository_cannot_make_git_run_a_program(tmp_path):
    repo = commit(tmp_path / "repo", {"pay.py": PAY})
    write(tmp_path, {"monitor": f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
    (tmp_path / "monitor").chmod(0o755)
    git(repo, "config", "core.fsmonitor", str(tmp_path / "monitor"))
    assert verdict(Repository(repo, None), citing("old.py")).state == "moved"
    assert not (tmp_path / "ran").exists()
    git(repo, "ls-files")
    assert (tmp_path / "ran").exists()


def test_the_variables_of_another_repositorys_hook_are_ignored(tmp_path, monkeypatch):
    repo, other = commit(tmp_path / "repo", {"pay.py": PAY}), commit(tmp_path / "other", {"a": ""})
    monkeypatch.setenv("GIT_DIR", str(other / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other / ".git/index"))
    assert list(Repository(repo, None).tracked) == ["pay.py"]


def test_what_is_no_working_tree_is_refused(tmp_path, monkeypatch):
    repo = commit(tmp_path / "repo")
    for folder in (tmp_path, tmp_path / "missing", repo / ".git"):
        with pytest.raises(VaultkitError, match="--repo"):
            Repository(folder, None)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(VaultkitError, match="need git"):
        Repository(repo, None)
