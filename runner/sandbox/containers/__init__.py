"""Sandboxes under Docker or Podman, reached only through the engine's command line."""
