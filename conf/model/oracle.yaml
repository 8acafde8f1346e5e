# Gives every reference answer, to check a benchmark's marking
_target_: runner.models.scripted.Oracle
