"""Whether one context pack holds the answer, and whether the hook keeps quiet, on Obsidian's English help."""

import re
import shutil
from pathlib import Path

import yaml

from tests.benchmarks.rows import Row
from vaultkit import Vault
from vaultkit.retrieval.recall import recall
from vaultkit.vault import keeper_of

QUESTIONS = Path(__file__).with_name("questions")


def load(name):
    return yaml.safe_load((QUESTIONS / f"{name}.yaml").read_text(encoding="utf-8"))


def holds_answer(passages, question):
    text = "\n".join(passage["text"] for passage in passages)
    return all(re.search(pattern, text, re.IGNORECASE) for pattern in question["answer"])


def tasks(manual, scratch, reranker):
    root = Path(shutil.copytree(manual, scratch / "manual", ignore=shutil.ignore_patterns(".vaultkit")))
    vault = Vault(root, policy="open")
    vault.index()
    sets = {name: load(f"help-en-{name}") for name in ("tasks", "held-out", "development", "objectives")}

    def answered(questions):
        return sum(holds_answer(vault.get_context(each["query"])["passages"], each) for each in questions)

    for name, questions in sets.items():
        total = len(questions)
        measure = f"get_context holds the answer: {name}"
        yield Row(measure, answered(questions), f"of {total}", must=0.9 * total, higher_is_better=True)
    for name, prompts in load("unrelated-prompts").items():
        silent = sum(not recall(keeper_of(vault), prompt) for prompt in prompts)
        yield Row(
            f"The hook is silent on unrelated prompts: {name}",
            silent,
            "of 30",
            must=27,
            higher_is_better=True,
        )
    recalled = [(recall(keeper_of(vault), each["query"]), each) for each in sets["objectives"]]
    yield Row("The hook speaks on the objectives", sum(bool(passages) for passages, _ in recalled), "of 30")
    yield Row("The hook's passages hold the answer", sum(holds_answer(*each) for each in recalled), "of 30")
    if reranker:
        (root / "vaultkit.toml").write_text(f'[search]\nrerank = "{reranker}"\n')
        for name, questions in sets.items():
            yield Row(
                f"get_context holds the answer, reranked: {name}", answered(questions), f"of {len(questions)}"
            )
