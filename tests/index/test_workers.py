"""Large builds run in child processes."""

import sys

import pytest

from tests.index.sidecar import OPEN, found, notes
from tests.promises.calls import answers, fresh_answers
from tests.promises.vaults import Author
from vaultkit import Vault
from vaultkit.index import jobs, workers


@pytest.fixture
def children(monkeypatch):
    """Makes small vaults count as large. Returns the jobs that were done in this process all the same."""
    here, build = [], jobs.build
    monkeypatch.setattr(jobs, "_WORTH_CHILDREN", 10)
    monkeypatch.setattr(jobs, "cores", lambda: 2)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(jobs, "build", lambda *arguments: here.append(arguments) or build(*arguments))
    return here


def test_children_build_what_this_process_would(tmp_path, with_model, request):
    author = Author(tmp_path / "vault", 1).populate().add_secrets(1)
    calls = author.calls()
    expected = fresh_answers(author.root, calls)
    here = request.getfixturevalue("children")
    assert answers(Vault(author.root), calls) == expected
    assert here == []


def test_children_add_postings_to_a_catalogue(make_vault, children):
    root = make_vault({"vaultkit.toml": OPEN, **notes(30)})
    Vault(root).inventory()
    assert Vault(root).index()["parsed"] == 0
    assert (found(Vault(root), "word7x"), children) == (["Notes/note 7.md"], [])


@pytest.mark.parametrize("fault", ["cannot start", "dies", "prints"])
def test_the_work_of_a_failed_child_is_done_here(make_vault, children, monkeypatch, fault):
    if fault == "cannot start":
        monkeypatch.setattr(sys, "executable", "missing-python")
    else:
        monkeypatch.setattr(workers, "_START", "input()" if fault == "dies" else "print('hello'); input()")
    assert Vault(make_vault({"vaultkit.toml": OPEN, **notes(30)})).index()["parsed"] == 30
    assert len(children) == 2


def test_progress_rises_to_the_total(make_vault, children):
    steps = []
    Vault(make_vault(notes(220)), progress=lambda *step: steps.append(step)).index()
    assert (steps[0], steps[-1], sorted(steps)) == ((0, 220), (220, 220), steps)
    assert len(steps) > 2


def test_an_interrupted_build_resumes(make_vault, monkeypatch):
    monkeypatch.setattr(jobs, "segment_size", lambda _: 10)
    root = make_vault(notes(30))

    def interrupt(done, _):
        if done == 25:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Vault(root, progress=interrupt).index()
    answer = Vault(root).index()
    assert (answer["notes"], answer["parsed"]) == (30, 10)
