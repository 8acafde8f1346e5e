task_id: build-isolated-steps
category: build
language: zh
difficulty: hard
instruction: |
  构建工具 tools/kiln.py 从 1.8 升到了 3.0，现在 `python3 tools/kiln.py` 直接报错。请把 kiln.json 迁移到新版本，保留原来四个步骤的名字。

  要求：对于 README.md 允许的任何源文件和环境变量，out/ 里的产物都与旧版构建的相同；同时新版的缓存要真正起作用——
  产物不能过期，而输入没变的步骤不能重跑。tools/、scripts/ 和源文件都不要改。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tools/**, scripts/**, locales/**, styles/**, VERSION]
verify:
  command: python3 /tests/check.py
