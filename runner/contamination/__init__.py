"""Finds a benchmark's questions in training text."""
