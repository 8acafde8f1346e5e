import os


def files(folder, suffix):
    return sorted(os.path.join(d, n) for d, _, names in os.walk(folder) for n in names if n.endswith(suffix))


def text(path):
    with open(path, encoding="utf-8") as file:
        return file.read()


def setting(name, default):
    return os.environ.get("TILL_" + name.upper(), default)
