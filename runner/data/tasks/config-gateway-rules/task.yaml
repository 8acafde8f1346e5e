task_id: config-gateway-rules
category: config
language: en
difficulty: hard
instruction: |
  We are replacing the gateway's access filter. `python3 translate.py RULES` should turn an old rule file into the new
  JSON policy, but in shadow mode the new filter let through connections that the old one blocked, and the other way
  round, and some sites' files don't translate. Fix translate.py so that, for any valid rule file, the new filter decides
  every connection exactly as the old one did. The two filters' code is the reference; README.md has the constraints.
  Everything here works offline, on files.
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [old/**, new/**, sites/**, README.md]
verify:
  command: python3 /tests/check.py
