"""Stale docs fail the build."""

import re
import shutil
from pathlib import Path

import pytest

from vaultkit.cli.app import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    broken = []
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = target.partition("#")
        file = page.parent / name if name else page
        if not file.exists() or (anchor and anchor not in anchors(file)):
            broken.append(target)
    assert broken == []


def test_the_readme_lists_every_page():
    readme = prose(PAGES[0])
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_examples_use_commands_that_exist():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    examples = "\n".join(re.findall(r"```sh\n(.*?)```", text, flags=re.S))
    used = set(re.findall(r"^vaultkit ([a-z]+)", examples, flags=re.M))
    assert {"init", "search", "setup"} <= used <= COMMANDS.keys()


def test_every_warning_of_an_answer_is_explained():
    source = "\n".join(
        file.read_text(encoding="utf-8") for file in (ROOT / "vaultkit/retrieval").glob("*.py")
    )
    codes = set(re.findall(r'"code": "([a-z-]+)"', source))
    assert "weak-match" in codes
    assert [code for code in codes if f"`{code}`" not in prose(ROOT / "docs/search.md")] == []


def test_the_python_example_runs(tmp_path, monkeypatch, capsys):
    shutil.copytree(
        ROOT / "sample-vault", tmp_path / "sample-vault", ignore=shutil.ignore_patterns(".vaultkit")
    )
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", page, flags=re.S)[0])
    assert capsys.readouterr().out.startswith("## Schedule")
