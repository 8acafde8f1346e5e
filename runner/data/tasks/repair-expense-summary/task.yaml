task_id: repair-expense-summary
category: repair
language: zh
difficulty: easy
instruction: |
  财务换了报销系统以后，`python3 summary.py exports/2024-04.csv` 报错 `KeyError: '部门'`，可是打开文件看，这一列明明存在；
  三月份的文件则一切正常。请修好这个脚本，让 README.md 里描述的新旧导出文件都能得到正确的汇总。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [exports/**]
verify:
  command: python3 /tests/check.py
