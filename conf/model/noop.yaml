# Says nothing, to check that a benchmark gives nothing away
_target_: runner.models.scripted.Noop
