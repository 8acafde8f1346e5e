task_id: commands-parallel-batch
category: commands
language: zh
difficulty: hard
instruction: |
  batch.sh 用来并行处理一批文件。运行 `bash batch.sh 2 demo/items.txt bash demo/convert.sh` 时，各任务的输出混在一起，
  有的条目根本没被处理，失败的任务也没有如实汇报。请按 SPEC.md 修正 batch.sh，它要适用于任意清单和任意命令。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [demo/**]
verify:
  command: python3 /tests/check.py
