task_id: repair-step-runner
category: repair
language: zh
difficulty: medium
instruction: |
  有人给 run_steps.sh 加上严格模式（`set -euo pipefail`）之后，`bash run_steps.sh demo /tmp/logs` 直接报
  `SKIP: unbound variable`；手动设置这个变量，它又会一声不吭地中途退出。而在加严格模式之前，失败的步骤曾被报告为成功。
  请修好 run_steps.sh 和 lib/ 里的脚本，使行为符合 README.md。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [demo/**]
verify:
  command: python3 /tests/check.py
