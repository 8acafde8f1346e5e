"""Tasks in Harbor's format, which is that of Terminal-Bench 2."""
