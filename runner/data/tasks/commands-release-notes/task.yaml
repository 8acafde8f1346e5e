task_id: commands-release-notes
category: commands
language: en
difficulty: medium
instruction: |
  The notes that release_notes.sh made for v1.10.0 repeat changes that had already shipped in v1.9.0, and they list merge
  commits. Correct the script so that it follows RELEASING.md in any repository.
  `bash make_demo.sh /tmp/demo` builds a small repository that shows the problem.
initial_snapshot: workspace
requires: [python3, git]
forbidden_paths: [make_demo.sh]
verify:
  command: python3 /tests/check.py
