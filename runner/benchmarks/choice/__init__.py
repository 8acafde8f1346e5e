"""Multiple choice: C-Eval and its kin."""
