"""Records, shown to people."""
