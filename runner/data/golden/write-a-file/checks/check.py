from checklib import expect, read

expect(read("hello.txt").strip(), "hello", "the content of hello.txt")
