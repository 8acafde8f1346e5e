"""Schema migrations for SQLite."""
