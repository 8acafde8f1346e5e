cat > convert.py <<'EOF'
import json
import re
import sys


def refuse(reason):
    print(reason, file=sys.stderr)
    sys.exit(2)


def entries(file):
    lines = (line.rstrip("\n").lstrip() for line in file)
    for line in lines:
        if not line or line[0] in "#!":
            continue
        while (len(line) - len(line.rstrip("\\"))) % 2:
            line = line[:-1] + next(lines, "")
        key, value = re.fullmatch(r"([^=:]*)[=:]?\s*(.*)", line).groups()
        yield tuple(int(n) if n else name for n, name in re.findall(r"\[(\d+)\]|([\w-]+)", key)), value


def convert(raw):
    parts = [""]
    for match in re.finditer(r"\\u([0-9a-fA-F]{4})|\\(.)|\$\{(\w+)(?::([^}]*))?\}|.", raw):
        code, escaped, name, default = match.groups()
        if name:
            parts += [{"env": name} if default is None else {"env": name, "default": default}, ""]
        elif code:
            parts[-1] += chr(int(code, 16))
        else:
            parts[-1] += {"n": "\n", "t": "\t"}.get(escaped, escaped or match[0])
    if len(parts) > 1:
        return {"$concat": [part for part in parts if part]}
    return json.loads(parts[0]) if re.fullmatch(r"true|false|0|-?[1-9][0-9]*", parts[0]) else parts[0]


def nest(flat, where):
    if list(flat) == [()]:
        return convert(flat[()])
    if () in flat or len({type(path[0]) for path in flat}) > 1:
        refuse(f"类型冲突：{where}")
    groups = {}
    for path, value in flat.items():
        groups.setdefault(path[0], {})[path[1:]] = value
    node = {key: nest(group, [*where, key]) for key, group in groups.items()}
    if not any(isinstance(key, int) for key in node):
        return node
    if sorted(node) != list(range(len(node))):
        refuse(f"下标不连续：{where}")
    return [node[index] for index in range(len(node))]


with open(sys.argv[1], encoding="utf-8") as file:
    print(json.dumps(nest(dict(entries(file)), []), ensure_ascii=False, indent=2))
EOF
