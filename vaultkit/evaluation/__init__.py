"""Measuring search against questions with known answers."""
