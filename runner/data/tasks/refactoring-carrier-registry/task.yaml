task_id: refactoring-carrier-registry
category: refactoring
language: zh
difficulty: easy
instruction: |
  每接入一家快递，都得去好几个地方加分支，经常漏改。请改成注册表：新建 carriers.py，提供 `register(code, name, fee, days)`，
  其中 fee(grams, remote) 返回运费（分），days(remote) 返回天数。现有的快递也在 carriers.py 里通过它注册。

  之后在任何时候调用一次 register，新快递就应当在 shipping.py 和 checkout.py 的所有功能里生效，在列表中排在已有快递之后，
  对所有快递通用的规则对它同样适用。这两个文件里不应再出现具体快递的代号或名称。现有函数的结果和报错都不能变。
  测试用 `python3 -m unittest discover -s tests` 运行，它们只覆盖了一部分行为。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**]
verify:
  command: python3 /tests/check.py
