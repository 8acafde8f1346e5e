"""What the tests share."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from runner.store import RunFolder

ROOT = Path(__file__).resolve().parents[2]
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
DATA = os.environ.get("RUNNER_DATA")
real_data = pytest.mark.skipif(not DATA, reason="RUNNER_DATA is not set")

HEADER = ["id", "question", "A", "B", "C", "D", "answer"]


@dataclass
class Ran:
    code: int
    out: str
    err: str
    folders: list[RunFolder]

    @property
    def folder(self):
        assert len(self.folders) == 1, self.err
        return self.folders[0]

    @property
    def result(self):
        return self.folder.result()

    @property
    def samples(self):
        return self.folder.samples()

    def refused(self, *phrases):
        """Exit 2, with these words and no traceback."""
        assert self.code == 2, self.out + self.err
        assert "Traceback" not in self.err
        for phrase in phrases:
            assert phrase in self.err, self.err
        return True


def run_folders(outputs=Path("outputs")):
    files = sorted(
        outputs.glob("*/result.json"), key=lambda file: (file.parent / "config.yaml").stat().st_mtime_ns
    )
    return [RunFolder(file.parent) for file in files]


@cache
def _empty_store():
    from mlflow import MlflowClient

    with tempfile.TemporaryDirectory() as folder:
        MlflowClient(f"sqlite:///{folder}/mlflow.db").search_experiments()
        return Path(folder, "mlflow.db").read_bytes()


def start(*argv, new_store=False, **options):
    """MLflow takes seconds to create a store, so a run finds an empty one unless it is to make its own."""
    store = Path("outputs/mlflow.db")
    if "=" in str(argv[0]) and not (new_store or store.exists()):
        store.parent.mkdir(exist_ok=True)
        store.write_bytes(_empty_store())
    command = [sys.executable, "-m", "runner", *map(str, argv)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def cli(*argv, **options):
    """The whole command in a process of its own, MLflow included."""
    process = start(*argv, **options)
    out, err = process.communicate(timeout=300)
    return Ran(process.returncode, out, err, run_folders())


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return value


def write(path, text, encoding="utf-8"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding, newline="")
    return path


def write_csv(path, rows, header=HEADER, encoding="utf-8", **dialect):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows([header, *rows] if header else rows)
    return path


def sums(count, start=0):
    """Rows of questions whose answers go round A to D."""
    return [
        [n, f"{n}加{n}等于几？", *(str(2 * n + (k - n) % 4) for k in range(4)), "ABCD"[n % 4]]
        for n in range(start, start + count)
    ]


def own_model(name, **fields):
    """Make `model=name` one of the classes in tests.support.models."""
    lines = [
        f"_target_: tests.support.models.{name}",
        *(
            f"{key}: {json.dumps(value) if isinstance(value, list) else value}"
            for key, value in fields.items()
        ),
    ]
    write(f"conf/model/{name}.yaml", "\n".join(lines))
    return f"model={name}"


def exam(subjects=4, each=100):
    """The overrides for an exam of this size."""
    rows = [[f"s{subject}", *row] for subject in range(subjects) for row in sums(each)]
    return ["benchmark=choices", f"benchmark.data={write_csv('exam.csv', rows, ['subject', *HEADER])}"]


def knows(run, name, share, *overrides, **traits):
    """The folder of a run of the model `Knows`."""
    return run(own_model("Knows", share=share, **traits), f"+model.name={name}", *overrides).folder.path
