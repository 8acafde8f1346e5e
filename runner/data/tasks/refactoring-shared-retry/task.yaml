task_id: refactoring-shared-retry
category: refactoring
language: zh
difficulty: medium
instruction: |
  client/ 里的三个调用各自手写了一遍重试循环。请把循环收拢成一个函数，放在新文件 client/retry.py 里：

  retry(operation, *, delays, should_retry, sleep)

  它调用 operation() 并返回其结果。出现异常时，如果 should_retry(异常) 为真且 delays（任意可迭代对象）还有下一项，就 sleep 这一项再试；
  否则原样抛出该异常。需要的话可以增加带默认值的参数。

  fetch、charge 和 upload 都要改用它，所在模块里不再保留 for / while 语句。三者的策略各不相同，对外行为必须完全不变：
  对 transport、sleep、log 的调用（参数、次数、先后顺序），以及返回值和抛出的异常（包括 __cause__）。
  测试用 `python3 -m unittest discover -s tests` 运行，它们只覆盖了一部分行为。
initial_snapshot: workspace
requires: [python3]
forbidden_paths: [tests/**]
verify:
  command: python3 /tests/check.py
