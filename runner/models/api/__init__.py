"""Models behind an API. Nothing here imports torch."""
