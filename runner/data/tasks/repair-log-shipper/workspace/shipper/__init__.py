"""Incremental log forwarding."""
