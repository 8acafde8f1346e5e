task_id: commands-stock-reconcile
category: commands
language: zh
difficulty: medium
instruction: |
  月底盘点时运行 `bash reconcile.sh data/ledger.tsv data/count.csv`，结果里有些账实相符的商品被报成了差异，
  而仓库确认整箱丢失的 C-7 却没有出现。请修正 reconcile.sh。两种输入的格式和输出要求见 FORMATS.md，
  脚本以后还要用于其他月份的数据。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [data/**]
verify:
  command: python3 /tests/check.py
