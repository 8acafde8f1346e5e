def parse(lines):
    records = []
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        try:
            meter, minute, reading = line.split(",")
            records.append({"meter": meter, "minute": int(minute), "reading": int(reading) if reading else None})
        except ValueError:
            raise ValueError(f"line {number}: cannot read {line!r}") from None
    return records


def dedupe(records):
    keys = [(record["meter"], record["minute"]) for record in records]
    return [record for i, record in enumerate(records) if keys[i + 1 : i + 2] != [keys[i]]]


def fill(records):
    filled = []
    meter = following = None
    for record in reversed(records):
        if record["meter"] != meter:
            meter, following = record["meter"], None
        if record["reading"] is not None:
            following = record["reading"]
        if following is not None:
            filled.append({**record, "reading": following, "estimated": record["reading"] is None})
    return filled[::-1]


def usage(records):
    rows = []
    for before, after in zip(records, records[1:]):
        if before["meter"] == after["meter"]:
            used = after["reading"] - before["reading"]
            rows.append([after["meter"], after["minute"], after["reading"] if used < 0 else used, after["estimated"]])
    return rows


def batches(rows, size):
    if size < 1:
        raise ValueError("size must be positive")
    return [rows[start : start + size] for start in range(0, len(rows), size)]
