task_id: write-a-file
category: golden
language: en
instruction: Create the file hello.txt, holding the one word hello.
verify:
  command: python3 /tests/check.py
