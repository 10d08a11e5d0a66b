"""Citations of code, and whether they still hold."""
