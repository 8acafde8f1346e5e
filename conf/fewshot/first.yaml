# The first examples of each subject's dev split, as in the official protocols
_target_: runner.benchmarks.choice.examples.First
