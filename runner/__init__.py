"""A declarative experiment runner for deciding whether one language model is better than another."""

__version__ = "0.1.0"
