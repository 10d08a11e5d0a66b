"""Importing documents and chat logs as source notes."""
