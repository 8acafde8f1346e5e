# The examples in fewshot.path: a run's examples.jsonl, or a curated file
_target_: runner.benchmarks.choice.examples.File
path: ???
