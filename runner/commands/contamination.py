"""Finds a benchmark's questions in training text: txt, JSONL or parquet, compressed or not."""

import re
import time
from collections import Counter
from pathlib import Path

from runner.analysis.contamination import Contamination
from runner.benchmarks.base import Benchmark
from runner.commands.arguments import parser_for
from runner.config.arguments import tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.contamination.corpus import can_be_cleaned, find_files
from runner.contamination.matching import Index
from runner.contamination.scan import cores, scan
from runner.errors import Exit, UsageError, some
from runner.report import terminal
from runner.report.progress import progress
from runner.store import write_whole


def main(argv: list[str]) -> int:
    parser = parser_for("contamination", __doc__)
    parser.add_argument(
        "words", nargs="+", metavar="CORPUS", help="files or folders, and benchmark=… as for a run"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, outputs/contamination.json")
    parser.add_argument("--clean", type=Path, metavar="DIR", help="write the corpus here, less what matches")
    parser.add_argument("--encoding", default="utf-8")
    parser.add_argument("--workers", type=int, choices=range(1, 1025), metavar="N", default=cores())
    options = parser.parse_intermixed_args(argv)
    overrides = [
        word for word in options.words if re.match(r"[+~]*[\w.]+=", word) and not Path(word).exists()
    ]
    paths = [Path(word).expanduser() for word in options.words if word not in overrides]
    if not paths or not any(word.startswith(("benchmark=", "protocol=")) for word in overrides):
        raise UsageError("Name the text and the questions: contamination CORPUS… benchmark=ceval")
    files, skipped = find_files(paths)
    if options.clean:
        _check_targets(files, options.clean)

    benchmark = _benchmark(overrides)
    index = Index(texts := benchmark.texts())
    found = Contamination(
        benchmark=benchmark.name,
        corpus=list(map(str, paths)),
        bytes=0,
        documents=0,
        matching_documents=0,
        suspects={},
        cells=benchmark.cells_with_texts(),
    )
    started = time.perf_counter()
    with progress("files", len(files)) as advance:
        how = {key: getattr(options, key) for key in ("encoding", "workers", "clean")}
        scan(files, index, found, advance=advance, **how)
    seconds = time.perf_counter() - started
    out = options.out or options.outputs / "contamination.json"
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, found.model_dump_json(indent=2) + "\n")

    counts = {name: sum(item in found.suspects for item in cell.items) for name, cell in found.cells.items()}
    if found.suspects:
        rows = (
            [name, str(n), str(len(found.cells[name].items))]
            for name, n in Counter(counts).most_common()
            if n
        )
        terminal.table(["subject", "suspect", "questions"], rows)
    terminal.say(
        f"{len(found.suspects):,} of {benchmark.name}'s {len(texts):,} questions are in "
        f"{found.matching_documents:,} of {found.documents:,} documents "
        f"({found.bytes / 1e6:,.1f} MB in {seconds:.1f} s).",
        "bold",
    )
    for what, names in (
        ("Files of other kinds, not read", skipped),
        ("Too short to look for", index.unfindable),
    ):
        if names:
            terminal.say(f"! {what}: {some(map(str, names))}", "yellow")
    terminal.say(f"Saved in {out}. `report RUN --contamination {out}` shows what it means for a score.")
    return Exit.DONE


def _benchmark(words: list[str]) -> Benchmark:
    # A protocol's axes don't change which questions there are, so their first values will do.
    config = resolve(compose_one(check(tidy(words)).first_job()))
    if "shots" in config["benchmark"]:
        config["benchmark"]["shots"] = 0
    benchmark: Benchmark = build(config["benchmark"], "benchmark")
    benchmark.prepare(frozenset({"score", "chat"}))
    if not benchmark.texts():
        raise UsageError(f"{benchmark.name} has no questions to look for.")
    return benchmark


def _check_targets(files: dict[Path, Path], clean: Path) -> None:
    if tables := [str(file) for file in files if not can_be_cleaned(file)]:
        raise UsageError(f"--clean can't drop whole rows from {some(tables)}. Convert CSV to JSONL first.")
    if taken := [str(clean / name) for name in files.values() if (clean / name).exists()]:
        raise UsageError(f"--clean would overwrite {some(taken)}. Choose an empty folder.")
    if twice := [str(name) for name, count in Counter(files.values()).items() if count > 1]:
        raise UsageError(f"--clean would write {some(twice)} twice. Give the folder that holds both.")
