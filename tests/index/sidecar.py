"""Looking at a vault and its sidecar from outside."""

import os
import time

from vaultkit.index.words import fold_text

OPEN = 'policy = "open"\n'


def notes(count, folder="Notes"):
    return {
        f"{folder}/note {n}.md": f"# Note {n}\n\nThe harbour ledger holds entry word{n}x.\n"
        for n in range(count)
    }


def found(vault, query, **arguments):
    """The paths that hold exactly these words."""
    answer = vault.search_knowledge(f'"{query}"', mode="keyword", **arguments)
    return [result["path"] for result in answer["results"]]


def indexes(root):
    return sorted(root.glob(".vaultkit/user-*/index-*"))


def stored(root):
    """Each file of each index, as something that changes whenever the file is written."""
    files = (file for folder in indexes(root) for file in folder.iterdir() if file.suffix != ".lock")
    return {file: (file.stat().st_ino, file.stat().st_ctime_ns) for file in files}


def holds(sidecar, word):
    """Whether any file's bytes have a word, as written or as the index folds it."""
    spellings = {word.encode(), fold_text(word).encode()}
    for folder, _, names in os.walk(sidecar):
        for name in names:
            try:
                with open(os.path.join(folder, name), "rb") as stream:
                    data = stream.read()
            except FileNotFoundError:  # a commit is under way
                return holds(sidecar, word)
            if any(spelling in data for spelling in spellings):
                return True
    return False


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never came true."
        time.sleep(0.02)
    return value
