import json
import os


def load(path):
    if not os.path.exists(path):
        return {"offset": 0}
    with open(path) as file:
        return json.load(file)


def save(path, position):
    with open(path + ".new", "w") as file:
        json.dump(position, file)
    os.replace(path + ".new", path)
