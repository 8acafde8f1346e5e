# A seeded draw from each subject's dev split
_target_: runner.benchmarks.choice.examples.Random
seed: ${seed}
