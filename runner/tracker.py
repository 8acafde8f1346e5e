"""Hands run folders to MLflow, which works in a process of its own.

There, its slow import overlaps with the run, its failures can't harm the results, and it outlives even
`kill -9` long enough to say that the run was killed.
"""

import atexit
import json
import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

# MLflow's client works without pandas and scipy, and starts sooner and smaller when it can't find them.
SERVE = (
    "import gc, sys; gc.set_threshold(200_000); sys.modules.update(pandas=None, scipy=None); "
    "import runner.tracker_process as t; t.main()"
)


@dataclass(frozen=True)
class Store:
    uri: str
    artifacts: Path | None  # None leaves the choice to a server

    @classmethod
    def of(cls, outputs: Path) -> "Store":
        outputs = outputs.resolve()
        uri = os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{quote(str(outputs / 'mlflow.db'))}"
        served = uri.startswith(("http:", "https:", "databricks"))
        return cls(uri, None if served else outputs / "mlflow-artifacts")

    @staticmethod
    def exists(outputs: Path) -> bool:
        return bool(os.environ.get("MLFLOW_TRACKING_URI")) or (outputs / "mlflow.db").exists()


def mlflow_environment() -> dict[str, str]:
    patience = {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "2", "MLFLOW_HTTP_REQUEST_TIMEOUT": "20"}
    private = {"MLFLOW_DISABLE_TELEMETRY": "true", "DO_NOT_TRACK": "true", "MLFLOW_MODEL_CATALOG_URI": ""}
    return patience | dict(os.environ) | private


class Tracker:
    def __init__(self, outputs: Path) -> None:
        self._used = False
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # lives as long as the process
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", SERVE, str(outputs)],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=subprocess.DEVNULL,
            env=mlflow_environment() | {"PYTHONPATH": _python_path()},
            bufsize=0,
            start_new_session=True,  # out of Ctrl-C's reach
        )
        assert self._process.stdin
        self._messages = self._process.stdin

    def sync(self, folder: Path) -> None:
        """Make MLflow show this run folder as it now is."""
        self._send(run=str(folder))

    def follow_sweep(self, sweep: Path) -> None:
        """Once this process is gone, end the sweep's parent run as its folder says."""
        self._send(sweep=str(sweep))

    def fetch(self, run_id: str, folder: Path) -> None:
        """Copy a run's folder out of MLflow."""
        self._send(fetch=run_id, to=str(folder))

    def check(self) -> None:
        """Only try the store."""
        self._send()

    def close(self) -> list[str]:
        """Wait until MLflow has everything, and return what went wrong."""
        if not self._used:
            self._messages.close()  # it may be creating the store, so it is left to end by itself
            return []
        self._process.communicate()
        self._log.seek(0)
        problems = [line.decode() for line in self._log.read().splitlines()]
        self._log.close()
        if self._process.returncode:
            problems.append(f"the tracking process ended with code {self._process.returncode}")
        return list(dict.fromkeys(problems))

    def _send(self, **message: object) -> None:
        self._used = True
        with suppress(BrokenPipeError):  # `close` reports it
            self._messages.write(json.dumps(message).encode() + b"\n")


def _python_path() -> str:
    """A checkout that was never installed is found through the current directory, which -P leaves out."""
    root = Path(__file__).resolve().parent.parent
    own = [str(root)] if (root / "pyproject.toml").exists() else []
    return os.pathsep.join(filter(None, [*own, os.environ.get("PYTHONPATH")]))


_trackers: dict[Path, Tracker] = {}


def tracker_for(outputs: Path) -> Tracker:
    """This process's one tracker."""
    if (outputs := outputs.resolve()) not in _trackers:
        _trackers[outputs] = Tracker(outputs)
    return _trackers[outputs]


@atexit.register
def close_trackers() -> list[str]:
    problems = []
    while _trackers:
        problems += _trackers.popitem()[1].close()
    return problems
