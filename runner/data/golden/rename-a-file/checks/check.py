from checklib import WORKSPACE, expect, read, require

expect(read("final.txt"), "第三季度总结\n", "the content of final.txt")
require(not (WORKSPACE / "draft.txt").exists(), "draft.txt is still there")
