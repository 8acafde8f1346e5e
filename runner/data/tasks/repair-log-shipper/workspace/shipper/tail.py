import os


def read_new(path, position):
    offset = position["offset"]
    if os.path.getsize(path) < offset:
        offset = 0
    with open(path, encoding="utf-8") as file:
        file.seek(offset)
        text = file.read()
    return text.splitlines(), {"offset": offset + len(text)}
