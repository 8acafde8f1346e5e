"""What the benchmarks share: the peer's environment, its C-Eval tasks, and measuring a whole command."""

import csv
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import psutil
import yaml

PEER = "lm-eval[hf,api]==0.4.13"
PEER_ENVIRONMENT = Path(__file__).resolve().parents[2] / ".venv-lm-eval"


@dataclass(frozen=True)
class Measured:
    seconds: float
    megabytes: float  # the peak of all its processes together


def peer_python() -> Path:
    """lm-eval from PyPI, in an environment of its own with our torch and transformers."""
    python, stamp = PEER_ENVIRONMENT / "bin" / "python", PEER_ENVIRONMENT / "installed"
    wanted = [PEER, *(f"{name}=={version(name).partition('+')[0]}" for name in ("torch", "transformers"))]
    if not stamp.exists() or stamp.read_text().split() != wanted:
        subprocess.run([sys.executable, "-m", "venv", PEER_ENVIRONMENT], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *wanted], check=True)
        stamp.write_text(" ".join(wanted))
    return python


def data_folder(benchmark: str) -> Path:
    folder = Path(os.environ.get("RUNNER_DATA", "")).resolve() / benchmark
    if not (folder / "dev").is_dir():
        sys.exit(
            f"Set RUNNER_DATA to a folder that holds {benchmark}/dev and its other splits, as CSV files."
        )
    return folder


def subjects_in(data: Path, split: str = "val") -> list[str]:
    return sorted(file.stem.removesuffix(f"_{split}") for file in (data / split).glob("*.csv"))


def multiplied(data: Path, times: int, folder: Path) -> Path:
    """A copy of the data with each question of val so many times."""
    for split, copies in (("dev", 1), ("val", times)):
        (folder / split).mkdir(parents=True)
        for file in (data / split).glob("*.csv"):
            with file.open(newline="") as source, (folder / split / file.name).open("w", newline="") as copy:
                header, *rows = csv.reader(source)
                csv.writer(copy).writerows([header, *([n, *row[1:]] for n, row in enumerate(rows * copies))])
    return folder


def write_peer_tasks(folder: Path, data: Path, subjects: Sequence[str], **changes: object) -> None:
    """lm-eval's own C-Eval tasks, named by subject and pointed at the local files."""
    theirs = next(PEER_ENVIRONMENT.glob("lib/*/site-packages/lm_eval/tasks/ceval"))
    folder.mkdir(exist_ok=True)
    for subject in subjects:
        files = {split: str(data / split / f"{subject}_{split}.csv") for split in ("dev", "val")}
        columns = ["id", "question", "A", "B", "C", "D", "answer"]
        task = {
            "include": str(theirs / f"ceval-valid_{subject}.yaml"),
            "task": subject,
            "dataset_path": "csv",
            "dataset_name": None,
            "dataset_kwargs": {"data_files": files, "usecols": columns, "na_filter": False},
            **changes,
        }
        (folder / f"{subject}.yaml").write_text(yaml.safe_dump(task), encoding="utf-8")


def measure(command: Sequence[object], cwd: Path, codes: Sequence[int] = (0,)) -> Measured:
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=cwd, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.1)
        seconds = time.perf_counter() - started
        if process.returncode not in codes:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    return Measured(seconds, peak / 2**20)
