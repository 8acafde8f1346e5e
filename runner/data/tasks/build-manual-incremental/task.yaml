task_id: build-manual-incremental
category: build
language: en
difficulty: hard
instruction: |
  We upgraded tools/stitch.py from 2.3 to 4.0 and `make` no longer builds the manuals. Repair the Makefile for the new
  version. The manuals must come out as they did with 2.3, and every promise in README.md must hold again, also after the
  writers add, edit and remove files. Don't change tools/ or the manuals' sources.
initial_snapshot: workspace
requires: [python3, make]
forbidden_paths: [tools/**, pages/**, shared/**, brand/**, product.vars]
verify:
  command: python3 /tests/check.py
