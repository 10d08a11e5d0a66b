"""Queries, ranking, excerpts, sections and context packs, within the budgets."""
