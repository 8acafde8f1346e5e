cat > shipper/tail.py <<'EOF'
import os


def read_new(path, position):
    """Rotations are never removed, so a file is identified by how many are older than it."""
    rotated = 0
    while os.path.exists(f"{path}.{rotated + 1}"):
        rotated += 1
    offset, lines = position["offset"], []
    for age in range(rotated - position.get("rotated", rotated), -1, -1):
        name = f"{path}.{age}" if age else path
        if not os.path.exists(name):
            offset = 0
            continue
        if os.path.getsize(name) < offset:
            offset = 0
        with open(name, "rb") as file:
            file.seek(offset)
            data = file.read()
        lines += data.split(b"\n")[:-1]
        offset = 0 if age else offset + data.rfind(b"\n") + 1
    return lines, {"offset": offset, "rotated": rotated}
EOF
cat > shipper/records.py <<'EOF'
import json


def parse(line):
    try:
        record = json.loads(line.decode("utf-8"))
    except ValueError:
        return None
    if not isinstance(record, dict):
        return None
    return {key: value for key, value in record.items() if not key.startswith("_")}


def render(record):
    return json.dumps(record) + "\n"
EOF
sed -i 's/if record:/if record is not None:/' ship.py
