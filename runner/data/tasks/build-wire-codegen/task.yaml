task_id: build-wire-codegen
category: build
language: zh
difficulty: medium
instruction: |
  代码生成器 tools/wiregen.py 从 1.6 升级到 3.0 后，`make test` 失败了。请完成这次升级，不要改 tools/ 和 tests/。

  现场的电表固件无法更新，所以 schema 里每一种消息在线路上的字节都必须和 1.6 时完全相同；gateway.py 两个函数的行为也要保持不变
  （见 README.md）。gen/ 不入库，必须能由 `make` 从 schema/meter.wire 重新生成。
initial_snapshot: workspace
requires: [python3, make]
forbidden_paths: [tools/**, tests/**]
verify:
  command: python3 /tests/check.py
