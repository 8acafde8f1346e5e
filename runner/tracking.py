"""Makes MLflow mirror run folders. The only file that imports mlflow; `tracker_process.py` runs it."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, Run, RunTag, Trace
from mlflow.exceptions import MlflowException
from mlflow.tracing.client import TracingClient

from runner.protocol import digest
from runner.records import Result, Sample, metric_key
from runner.report.markdown import markdown_text
from runner.store import LINK_FILE, REVIEW_FILE, RunFolder, write_whole
from runner.sweep import Sweep
from runner.traces import trace_of
from runner.tracker import Store

STATUS = {"finished": "FINISHED", "incomplete": "FAILED", "failed": "FAILED", "interrupted": "KILLED"}
SOURCE = {"mlflow.source.name": "runner"}
TABLE = "samples_table.json"
TABLE_COLUMNS = ["id", "repeat", "score", "prediction", "target", "status", "reason", "reply", "prompt"]
LONGEST_VALUE = 6000
LONGEST_PARAM = 500


class Mirror:
    def __init__(self, outputs: Path) -> None:
        self._outputs = outputs
        self._store = Store.of(outputs)

    @cached_property
    def client(self) -> MlflowClient:
        with self._lock():  # two processes that create one store corrupt it
            return MlflowClient(self._store.uri)

    def check(self) -> None:
        self.client.search_experiments(max_results=1)

    def sync(self, folder: RunFolder) -> None:
        # The tracker of a killed process may still be at work when another has taken the run up.
        with FileLock(folder.path / ".mlflow.lock"):
            self._sync(folder)

    def _sync(self, folder: RunFolder) -> None:
        edition, result = folder.edition(), folder.result()
        run = self._linked(folder.path / LINK_FILE) or self._create(folder, result)
        run_id, now = run.info.run_id, int(time.time() * 1000)
        self._link(folder.path / LINK_FILE, run)
        tags = {"status": result.status, "folder": str(folder.path.resolve()), "error": result.error or ""}
        tags |= result.tags | _flat({"environment": result.environment})
        if gates := folder.gate_lines.read():
            tags |= {"gate": gates[-1].outcome, "gate.baseline": gates[-1].baseline}
        if (review := folder.path / REVIEW_FILE).exists():
            reviewed = json.loads(review.read_bytes())
            result.metrics |= reviewed["metrics"]
            tags["review"] = "flagged" if reviewed["flagged"] else "agrees"
        if result.partner:
            tags["head_to_head"] = result.partner
        tags["mlflow.note.content"] = "\n\n".join(map(markdown_text, result.warnings))
        if result.sweep and (sweep := Sweep(self._outputs / "sweeps" / result.sweep)).exists():
            tags["mlflow.parentRunId"] = self._parent(sweep, run)
        params = dict(_params(result, folder.config()))
        self.client.log_batch(
            run_id,
            metrics=[Metric(key, value, now, 0) for key, value in result.metrics.items()],
            # A param can't change, so a resumed run keeps its first budget and concurrency.
            params=[Param(key, value) for key, value in params.items() if key not in run.data.params],
            tags=[
                RunTag(key, text[:LONGEST_VALUE])
                for key, text in tags.items()
                if text or key in run.data.tags
            ],
        )
        if result.status == "running":
            self.client.update_run(run_id, status="RUNNING")
            return
        try:
            self.client.log_artifacts(run_id, str(folder.path))
            samples = folder.samples()
            # `log_table` would append on a resumed run, and escape the Chinese.
            self.client.log_text(run_id, _samples_table(samples), TABLE)
            self.client.set_tag(
                run_id, "mlflow.loggedArtifacts", json.dumps([{"path": TABLE, "type": "table"}])
            )
            if result.status == "finished" and "traced" not in run.data.tags:
                self._trace(run, samples, result)
        finally:
            self.client.set_terminated(run_id, STATUS[result.status])
        self._link(folder.path / LINK_FILE, run, shows=edition)

    def fetch(self, run_id: str, folder: Path) -> None:
        run = self.client.get_run(run_id)
        folder.mkdir(parents=True, exist_ok=True)
        self.client.download_artifacts(run_id, "", str(folder))
        self._link(folder / LINK_FILE, run)

    def end_sweep(self, sweep: Sweep) -> None:
        state = sweep.state()
        for link in sweep.path.glob("mlflow-*.json"):
            if run := self._linked(link):
                if state.failures or "failures" in run.data.tags:
                    self.client.set_tag(
                        run.info.run_id, "failures", "\n".join(state.failures)[:LONGEST_VALUE]
                    )
                self.client.set_terminated(run.info.run_id, STATUS[state.status])

    def _trace(self, run: Run, samples: list[Sample], result: Result) -> None:
        """Through the client beneath MLflow's exporter, which drops what it can't send and says nothing."""
        client, run_id, experiment = TracingClient(self._store.uri), run.info.run_id, run.info.experiment_id
        traced = [sample for sample in samples if sample.trajectory]
        for sample in traced:
            trace = Trace.from_dict(trace_of(sample, result, run_id, experiment))
            if not self._store.uri.startswith("databricks"):
                with suppress(NotImplementedError):  # such a server keeps its spans as artifacts
                    client.log_spans(experiment, trace.data.spans)
            stored = client.start_trace(trace.info)
            if stored.tags.get("mlflow.trace.spansLocation") != "TRACKING_STORE":
                client._upload_trace_data(stored, trace.data)
        if traced:
            self.client.set_tag(run_id, "traced", "true")

    def _create(self, folder: RunFolder, result: Result) -> Run:
        experiment = self._experiment(result.experiment)
        started = int(datetime.fromisoformat(result.date).timestamp() * 1000)
        run = self.client.create_run(experiment, started, SOURCE, result.name)
        self._link(folder.path / LINK_FILE, run)
        source = json.dumps({"uri": result.benchmark})
        dataset = Dataset(result.benchmark, result.protocol.get("data", result.fingerprint), "local", source)
        self.client.log_inputs(
            run.info.run_id, [DatasetInput(dataset, [InputTag("mlflow.data.context", "eval")])]
        )
        return run

    def _parent(self, sweep: Sweep, child: Run) -> str:
        """MLflow nests runs only within an experiment, so a sweep has a parent in each that it touches."""
        experiment = child.info.experiment_id
        link = sweep.path / f"mlflow-{experiment}.json"
        with self._lock():
            run = self._linked(link)
            if run is None:
                run = self.client.create_run(experiment, child.info.start_time, SOURCE, sweep.state().name)
                self._link(link, run)
        status = STATUS[sweep.state().status] if sweep.is_over() else "RUNNING"
        if run.info.status != status:
            self.client.update_run(run.info.run_id, status=status)
        return str(run.info.run_id)

    def _experiment(self, name: str) -> str:
        client = self.client
        with self._lock():
            if found := client.get_experiment_by_name(name):
                if found.lifecycle_stage == "deleted":
                    raise MlflowException(
                        f"the experiment '{name}' was deleted: restore it, or set experiment="
                    )
                return str(found.experiment_id)
            location = self._store.artifacts.as_uri() if self._store.artifacts else None
            # Without this tag, the UI opens on traces instead of the runs table.
            return client.create_experiment(
                name, location, {"mlflow.experimentKind": "custom_model_development"}
            )

    def _link(self, file: Path, run: Run, shows: str = "") -> None:
        link = {"run_id": run.info.run_id, "experiment_id": run.info.experiment_id, "shows": shows}
        write_whole(file, json.dumps(link))

    def _linked(self, file: Path) -> Run | None:
        """The run that a link file names, if this store has it."""
        if not file.exists():
            return None
        try:
            run = self.client.get_run(json.loads(file.read_bytes())["run_id"])
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            return None
        return run if run.info.lifecycle_stage == "active" else None

    def _lock(self) -> FileLock:
        is_file = self._store.uri.startswith("sqlite:///")
        folder = (
            Path(unquote(self._store.uri.removeprefix("sqlite:///"))).parent if is_file else self._outputs
        )
        return FileLock(folder / ".mlflow.lock")


def _params(result: Result, config: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The config, under what its open values came to."""
    config = {key: value for key, value in config.items() if key != "protocol"}  # the artifact has its hashes
    config = config | {"benchmark": {k: v for k, v in config["benchmark"].items() if k not in config}}
    resolved = {
        "model": result.model.name,
        "model_hash": result.model.hash,
        "benchmark": result.benchmark,
        "fingerprint": result.fingerprint,
        "protocol": result.frozen,
        "experiment": result.experiment,
        "repeats": result.repeats,
        "dtype": result.model.identity.get("dtype"),
        **{key: result.protocol.get(key) for key in ("shots", "seed", "scoring", "split")},
    }
    for key, value in (_flat(config) | _flat(resolved)).items():
        # A table, such as the catalog of subjects, would fill the page that compares runs.
        yield key, f"(in config.yaml; hash {digest(value)[:8]})" if len(value) > LONGEST_PARAM else value


def _samples_table(samples: list[Sample]) -> str:
    rows = [[getattr(sample, column) for column in TABLE_COLUMNS] for sample in samples]
    return json.dumps({"columns": TABLE_COLUMNS, "data": rows}, ensure_ascii=False)


def _flat(values: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in values.items():
        key = prefix + metric_key("", str(name))[1:]
        if isinstance(value, dict):
            flat |= _flat(value, f"{key}.")
        else:
            flat[key] = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return flat
