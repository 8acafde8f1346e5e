"""How fast `contamination` reads, on one core and on all, with CMMLU's and MMLU's text as the corpus."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from harness import data_folder, measure

from runner.contamination.scan import cores
from runner.report import terminal

SOURCES = {"Chinese": "cmmlu", "English": "mmlu"}
LINES_IN_A_RECORD = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=300)
    parser.add_argument("--split", default="val", help="of C-Eval, to look for")
    options = parser.parse_args()
    data, rows = data_folder("ceval"), []
    with tempfile.TemporaryDirectory() as name:
        for language, source in SOURCES.items():
            lines = [
                line
                for file in (data.parent / source).glob("*/*.csv")
                for line in file.open(encoding="utf-8")
            ]
            records = (
                "".join(lines[n : n + LINES_IN_A_RECORD]) for n in range(0, len(lines), LINES_IN_A_RECORD)
            )
            jsonl = "".join(json.dumps({"text": record}, ensure_ascii=False) + "\n" for record in records)
            for kind, text in (("txt", "".join(lines).encode()), ("jsonl", jsonl.encode())):
                file = Path(name, f"corpus.{kind}")
                size = file.write_bytes(text * (options.megabytes * 10**6 // len(text))) / 1e6
                command = [sys.executable, "-m", "runner", "contamination", file, "benchmark=ceval"]
                command += [f"benchmark.data={data}", f"benchmark.split={options.split}", "--workers"]
                one, every = (measure([*command, workers], Path(name)) for workers in (1, cores()))
                speeds = (f"{size / whole.seconds:.0f}" for whole in (one, every))
                rows.append([f"{language} {kind}", *speeds, f"{every.megabytes:.0f}"])
    terminal.table(["whole command", "MB/s, 1 worker", f"MB/s, {cores()} workers", "peak MB"], rows)


if __name__ == "__main__":
    main()
