"""The inventory, the checks, the cleanup manifest and their reports."""
