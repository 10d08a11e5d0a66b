"""Search, read and audit an Obsidian vault behind a policy gate."""

__version__ = "0.1.0"
