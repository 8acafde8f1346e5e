defaults:
  - _self_
  - model: smollm2-135m
  - model@baseline: null
  - model@judge: null
  - benchmark: sample
  - fewshot: first
  - dtype: auto
  - sandbox: default
  - protocol: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

shots: null       # examples in each prompt; null is the benchmark's own number
seed: 42
repeats: null     # null is the benchmark's own number
limit: null       # at most so many seeded items from each subject
experiment: null  # the MLflow experiment; null is the benchmark's name
reuse: unfinished # which stored answers serve again: unfinished, all or none
resume: null      # a stopped run or sweep to continue
hypothesis: null  # with baseline=, the file for the gate
budget: null      # the most to spend, in USD

hydra:
  run:
    dir: outputs  # each run makes its own folder in here
  sweep:
    dir: ${hydra.run.dir}/sweeps/${sweep_id:}
    subdir: .
  output_subdir: null
  job:
    name: runner
    chdir: false
  help:
    template: |
      Scores a model on a benchmark, and tracks the run in MLflow.

        python -m runner model=smollm2-135m benchmark=ceval shots=5
        python -m runner model=smollm2-135m benchmark=ceval shots=0,1,3,5 -m

      Commands (each has its own --help):
        list           the models, benchmarks and other options
        ui             open the MLflow UI on this directory's runs
        doctor         find out why a model can't be reached
        freeze         fix what is asked, and how it is marked, under a name
        compare        is one run ahead of another?
        gate           pass or fail a candidate against a baseline, for CI
        report         one page for several runs or a sweep
        contamination  find a benchmark's questions in training text
        review         have people mark a sample of the work, blind
        tasks          check a set of terminal tasks, or make a new one
        track          send runs to MLflow that didn't get there

      Any key below can be set as key=value. --hydra-help lists Hydra's own flags.

      $CONFIG
