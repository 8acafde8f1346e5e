"""Service-level reporting."""
