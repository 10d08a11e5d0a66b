"""Globs, tiers, protected prefixes, and the gate that alone lists and opens vault files."""
