"""Bytes to notes and canvases, read as Obsidian reads them. Nothing here touches a file."""
