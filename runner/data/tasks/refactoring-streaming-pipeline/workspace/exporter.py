import stages


def export(lines, path, size=100):
    records = stages.parse(lines)
    rows = stages.usage(stages.fill(stages.dedupe(records)))
    groups = stages.batches(rows, size)
    if groups:
        with open(path, "w") as out:
            out.write(f"# rows={len(rows)}\n")
            for group in groups:
                for meter, minute, used, estimated in group:
                    out.write(f"{meter},{minute},{used}{'*' if estimated else ''}\n")
                out.write(f"# subtotal={sum(row[2] for row in group)}\n")
    return {"records": len(records), "rows": len(rows), "peak": max((row[2] for row in rows), default=None)}
