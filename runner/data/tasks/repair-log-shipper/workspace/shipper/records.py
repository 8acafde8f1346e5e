import json


def parse(line):
    if not line.strip():
        return None
    return {key: value for key, value in json.loads(line).items() if not key.startswith("_")}


def render(record):
    return json.dumps(record, ensure_ascii=False) + "\n"
