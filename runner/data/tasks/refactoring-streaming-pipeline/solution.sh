cat > stages.py <<'PY'
from itertools import groupby, islice


def parse(lines):
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        try:
            meter, minute, reading = line.split(",")
            record = {"meter": meter, "minute": int(minute), "reading": int(reading) if reading else None}
        except ValueError:
            raise ValueError(f"line {number}: cannot read {line!r}") from None
        yield record


def dedupe(records):
    for _, group in groupby(records, lambda record: (record["meter"], record["minute"])):
        for last in group:
            pass
        yield last


def fill(records):
    for _, run in groupby(records, lambda record: record["meter"]):
        waiting = []
        for record in run:
            waiting.append(record)
            if record["reading"] is not None:
                for each in waiting:
                    yield {**each, "reading": record["reading"], "estimated": each["reading"] is None}
                waiting = []


def usage(records):
    before = None
    for after in records:
        if before and before["meter"] == after["meter"]:
            used = after["reading"] - before["reading"]
            yield [after["meter"], after["minute"], after["reading"] if used < 0 else used, after["estimated"]]
        before = after


def batches(rows, size):
    if size < 1:
        raise ValueError("size must be positive")
    rows = iter(rows)
    return iter(lambda: list(islice(rows, size)), [])
PY
cat > exporter.py <<'PY'
import shutil
import tempfile

import stages


def export(lines, path, size=100):
    summary = {"records": 0, "rows": 0, "peak": None}

    def counted():
        for record in stages.parse(lines):
            summary["records"] += 1
            yield record

    rows = stages.usage(stages.fill(stages.dedupe(counted())))
    if size < 1:
        for _ in rows:  # a bad line is reported before a bad size
            pass
    with tempfile.TemporaryFile("w+") as body:
        for group in stages.batches(rows, size):
            for meter, minute, used, estimated in group:
                body.write(f"{meter},{minute},{used}{'*' if estimated else ''}\n")
                summary["rows"] += 1
                if summary["peak"] is None or used > summary["peak"]:
                    summary["peak"] = used
            body.write(f"# subtotal={sum(row[2] for row in group)}\n")
        if summary["rows"]:
            body.seek(0)
            with open(path, "w") as out:
                out.write(f"# rows={summary['rows']}\n")
                shutil.copyfileobj(body, out)
    return summary
PY
