task_id: build-release-packer
category: build
language: zh
difficulty: easy
instruction: |
  打包工具 tools/pack.py 从 1.2 升到 2.1 之后，`make release` 就跑不通了。请修好它：继续使用新版 pack.py，不要改 tools/ 和 app/。
  无论以后 app/ 里放了什么文件，发布包的文件名、压缩格式、收录的文件和包内路径都要与升级前一致，`make release VERSION=…` 也要照常可用。
initial_snapshot: workspace
requires: [python3, make]
forbidden_paths: [tools/**, app/**]
verify:
  command: python3 /tests/check.py
