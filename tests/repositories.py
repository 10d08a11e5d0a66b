"""Real git repositories for tests."""

import subprocess

IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
PAY = "import math\n\n\ndef charge(order):\n    total = sum(order.prices)\n    return math.ceil(total)\n\n\nRATE = 2\n"


def git(folder, *arguments, check=True):
    command = ["git", "-C", folder, *IDENTITY, *arguments]
    return subprocess.run(command, check=check, capture_output=True, text=True)


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content if isinstance(content, bytes) else content.encode())


def commit(folder, files=None):
    """Writes the files and commits everything, in a new repository if need be."""
    folder.mkdir(parents=True, exist_ok=True)
    write(folder, files or {})
    git(folder, "init", "-q")
    git(folder, "add", "-A", "-f")
    git(folder, "commit", "-q", "--allow-empty", "-m", "change")
    return folder
