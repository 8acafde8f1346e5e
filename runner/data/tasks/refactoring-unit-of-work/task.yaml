task_id: refactoring-unit-of-work
category: refactoring
language: zh
difficulty: hard
instruction: |
  stock.py 和 orders.py 里到处是手写的 begin / commit / rollback；因为事务不能嵌套，扣库存和下单的逻辑还被复制了好几份。
  请按 README.md 的“目标结构”重构。reserve、place、place_many 的签名不变；单独调用时，返回值、异常、最终数据，
  以及通知的内容、顺序和时机都不能变，出错时也一样。vendor/ 不能改。
  测试用 `python3 -m unittest discover -s tests` 运行，它们只覆盖了一部分行为。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**, vendor/**, README.md]
verify:
  command: python3 /tests/check.py
