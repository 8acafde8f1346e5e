"""Whole commands, against a real MLflow store."""

import os
import signal
import socket
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock, patch

import psutil
import pytest

from runner.tracker_process import Backlog
from runner.tracking import Mirror
from tests.support import cli, own_model, run_folders, start, sums, wait_for, write_csv
from tests.support.mlflow import client, tracked_runs


def test_trackers_that_meet_at_one_folder_make_one_run(run):
    folder = run("model=oracle", "limit=1").folder
    mirrors = [Mirror(Path("outputs")) for _ in range(4)]
    for mirror in mirrors:
        mirror.check()
    with ThreadPoolExecutor(len(mirrors)) as pool:
        list(pool.map(lambda mirror: mirror.sync(folder), mirrors))
    assert [tracked.info.status for tracked in tracked_runs()] == ["FINISHED"]


def test_what_changed_while_mlflow_was_away_is_known_to_be_missing(run):
    ask = [own_model("Pinned", share=1, price=0.01), "budget=0.03"]
    folder, mirror = run(*ask).folder, Mirror(Path("outputs"))
    baseline = run("model=oracle", "scoring=generate").folder
    for command in (ask, ask[:1], ["gate", folder.path, baseline.path]):
        mirror.sync(folder)
        assert folder.is_tracked()
        with patch("runner.commands.gate.track", return_value=[]):
            run(*command)
        assert not folder.is_tracked()


@pytest.mark.parametrize("away", [False, True])
def test_one_runs_failure_holds_up_the_others_only_if_the_server_is_away(away):
    refuses, other = Mock(side_effect=OSError("refused")), Mock()
    backlog = Backlog(check=refuses if away else Mock())
    backlog.waiting = {"first": refuses, "second": other}
    backlog.work_off()
    assert (backlog.problems, other.called) == ({"first": "refused"}, not away)
    refuses.side_effect = None
    backlog.work_off(last_chance=True)
    assert (backlog.problems, backlog.waiting, other.call_count) == ({}, {}, 1)


def test_a_sweep_is_a_parent_whose_children_mirror_their_folders(tiny, tmp_path, monkeypatch):
    (tmp_path / "评测 50%?").mkdir()
    monkeypatch.chdir(tmp_path / "评测 50%?")
    ran = cli(f"model={tiny}", "shots=0,3", "limit=2", "model.device=cpu", "-m", new_store=True)
    assert (ran.code, "tracking failed" in ran.err) == (0, False), ran.err
    parent, *children = tracked_runs()
    assert (parent.info.status, len(children)) == ("FINISHED", 2)
    assert "shots=0,3" in parent.info.run_name
    for child, folder, shots in zip(children, ran.folders, "03", strict=True):
        result = folder.result()
        assert (child.info.status, child.info.run_name) == ("FINISHED", f"tiny sample {shots}-shot")
        assert child.data.tags["mlflow.parentRunId"] == parent.info.run_id
        assert child.data.tags["environment.engine"] == "trie"
        assert child.data.metrics == result.metrics
        expected = {
            "model": str(tiny),
            "benchmark": "sample",
            "shots": shots,
            "dtype": "float32",
            "seed": "42",
        }
        expected |= {"scoring": "letter", "split": "val", "fingerprint": result.fingerprint, "limit": "2"}
        assert (expected | {"benchmark.rotate": "false"}).items() <= child.data.params.items()
        assert child.inputs.dataset_inputs[0].dataset.digest == result.protocol["data"]
        artifacts = {file.path for file in client().list_artifacts(child.info.run_id)}
        assert {"samples.jsonl", "result.json", "config.yaml"} <= artifacts
    assert [path.name for path in Path().iterdir()] == ["outputs"]


def test_odd_subject_names_do_not_cost_the_metrics():
    names = ["C++ (基础)", "C-- (基础)", "语文、数学", "..", "a/b"]
    write_csv(
        "q.csv", [[name, *sums(1)[0]] for name in names], ["subject", "id", "question", *"ABCD", "answer"]
    )
    ran = cli("model=oracle", "benchmark=choices", "benchmark.data=q.csv", "experiment=我的 实验")
    [tracked] = tracked_runs()
    assert tracked.data.metrics == ran.result.metrics
    assert sum(key.startswith("subject/") for key in tracked.data.metrics) == 5
    assert client().get_experiment(tracked.info.experiment_id).name == "我的 实验"


def test_a_crash_is_a_failed_run_that_keeps_its_samples():
    ran = cli(own_model("Crashes"))
    assert (ran.code, ran.result.status, len(ran.samples)) == (1, "failed", 5)
    assert [tracked.info.status for tracked in tracked_runs()] == ["FAILED"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_sweep_is_marked_killed(how):
    process = start(own_model("Hangs"), "shots=0,1", "-m")
    wait_for(Path("hanging").exists)
    [helper] = psutil.Process(process.pid).children()
    process.send_signal(how)
    assert "Traceback" not in process.communicate(timeout=90)[1]
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: helper.status() == psutil.STATUS_ZOMBIE)
    assert [tracked.info.status for tracked in tracked_runs()] == ["KILLED", "KILLED"]
    [folder] = run_folders()
    assert (folder.result().status, len(folder.samples())) == ("interrupted", 5)


def test_results_are_whole_when_tracking_fails():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"http://user:hunter2@127.0.0.1:{closed.getsockname()[1]}"
        ran = cli(
            "model=oracle",
            env=os.environ | {"MLFLOW_TRACKING_URI": uri, "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"},
        )
    assert (ran.code, ran.result.metrics["accuracy"]) == (0, 1)
    assert "tracking failed" in ran.err
    assert "hunter2" not in ran.err


def test_two_commands_can_create_one_store_together():
    processes = [start("model=oracle", f"seed={seed}", new_store=True) for seed in range(2)]
    assert all("tracking failed" not in process.communicate()[1] for process in processes)
    assert [tracked.info.status for tracked in tracked_runs()] == ["FINISHED"] * 2


def test_the_ui_serves_the_store_on_loopback_only():
    assert cli("ui").refused("no runs")
    cli("model=oracle")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert cli("ui", "--port", port).refused("--port")
    process = start("ui", "--port", port, start_new_session=True)

    def artifact():
        url = f"http://127.0.0.1:{port}/get-artifact?path=result.json&run_uuid={run_id}"
        with suppress(OSError):
            return urllib.request.urlopen(url, timeout=30).read()

    try:
        run_id = tracked_runs()[0].info.run_id
        assert b'"accuracy": 1.0' in wait_for(artifact)
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
        listening = {
            c.laddr.ip for member in family for c in member.net_connections() if c.status == "LISTEN"
        }
        assert listening == {"127.0.0.1"}
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
