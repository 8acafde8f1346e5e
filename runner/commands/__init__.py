"""One file for each command. Each has a `main(argv)` that returns the exit code."""
