task_id: config-crontab-to-jobs
category: config
language: en
difficulty: medium
instruction: |
  We are moving from crontabs to a scheduler that reads JSON, using `python3 cron2jobs.py CRONTAB`. In the trial, some
  converted jobs ran on too few days, some ran with the wrong environment, and several crontabs wouldn't convert at all.
  Fix the converter so that any crontab in the dialect of docs/crontab.md gives jobs (docs/jobs.md) that run at the same
  times, with the same command, input and environment.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [docs/**, samples/**]
verify:
  command: python3 /tests/check.py
