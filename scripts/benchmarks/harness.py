"""What the benchmarks share: the peer's environment, its C-Eval tasks, and measuring a whole command."""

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


def ceval_folder() -> Path:
    folder = Path(os.environ.get("RUNNER_DATA", "")).resolve() / "ceval"
    if not (folder / "val").is_dir():
        sys.exit("Set RUNNER_DATA to a folder that holds ceval/dev and ceval/val, as CSV files.")
    return folder


def subjects_in(data: Path) -> list[str]:
    return sorted(file.stem.removesuffix("_val") for file in (data / "val").glob("*_val.csv"))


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


def measure(command: Sequence[object], cwd: Path) -> Measured:
    with tempfile.TemporaryFile() as log:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), cwd=cwd, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                process.wait(0.2)
        seconds = time.perf_counter() - started
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed:\n{log.read().decode(errors='replace')[-3000:]}")
    return Measured(seconds, peak / 2**20)
