"""The local engine: the only place that imports torch."""
