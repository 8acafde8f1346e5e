"""Hydra's launchers, a real MLflow server with its artifacts in S3's stand-in, and `accelerate launch`."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import boto3
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moto.server import ThreadedMotoServer

from runner import launching
from runner.errors import UsageError
from runner.models.local.parts import cut, deal
from runner.models.local.rows import as_tokens
from runner.sweep import Sweep
from tests.support import cli, exam, own_model, run_folders, start, wait_for, write
from tests.support.mlflow import client, tracked_runs

ONLY_LOOPBACK = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    def __init__(self, port):
        self.port = port

    def start(self):
        command = [sys.executable, "-m", "mlflow", "server", "--host=127.0.0.1", f"--port={self.port}"]
        command += [
            "--workers=1",
            "--backend-store-uri=sqlite:///server.db",
            "--artifacts-destination=s3://runs",
        ]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, start_new_session=True, **quiet)
        wait_for(self.answers)

    def answers(self):
        with socket.socket() as probe:
            return not probe.connect_ex(("127.0.0.1", self.port))

    def stop(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        wait_for(lambda: not self.answers())


@pytest.fixture
def server(monkeypatch):
    s3 = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    s3.start()
    server, endpoint = Server(free_port()), f"http://127.0.0.1:{s3.get_host_and_port()[1]}"
    for name, value in {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": endpoint,
        "MLFLOW_S3_ENDPOINT_URL": endpoint,
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }.items():
        monkeypatch.setenv(name, value)
    server.bucket = boto3.Session().resource("s3").create_bucket(Bucket="runs")
    server.start()
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{server.port}")
    yield server
    server.stop()
    s3.stop()


def test_jobs_share_a_budget_a_parent_and_a_server_which_may_go_away(server):
    sweep = [
        own_model("Pinned", share=0.5, price=0.01),
        *exam(1, 20),
        "seed=1,2",
        "hydra/launcher=submitit_local",
    ]
    stopped = cli(*sweep, "budget=0.21")
    assert (stopped.code, [len(folder.samples()) for folder in stopped.folders]) == (3, [10, 10])
    resumed = cli(*sweep, "budget=1")
    assert (resumed.code, [len(folder.call_lines.read()) for folder in resumed.folders]) == (0, [20, 20])
    parent, *children = tracked_runs()
    assert [run.data.tags["mlflow.parentRunId"] for run in children] == [parent.info.run_id] * 2
    assert {run.info.status for run in (parent, *children)} == {"FINISHED"}
    assert sum(each.key.endswith("/samples.jsonl") for each in server.bucket.objects.all()) == 2

    with start(own_model("Waits"), "limit=1") as process:
        wait_for(lambda: Path("begun").exists() and run_folders()[-1].link())
        server.stop()
        Path("go").touch()
        said = process.communicate()[1]
    folder = run_folders()[-1]
    assert (process.returncode, folder.result().status, "`track` command" in said) == (0, "finished", True)
    server.start()
    assert "MLflow: 1." in cli("track").out
    tracked = client().get_run(folder.link()["run_id"])
    assert (tracked.info.status, tracked.data.metrics["accuracy"]) == (
        "FINISHED",
        folder.result().metrics["accuracy"],
    )
    assert len(tracked_runs()) == 4


def test_ray_runs_a_sweep_and_a_job_that_it_restarts_goes_on(monkeypatch):
    own_model("DiesOnce")
    command = [sys.executable, "-m", "runner", "model=DiesOnce,oracle", "hydra/launcher=ray"]
    with tempfile.TemporaryDirectory() as short:  # its sockets' paths have a limit
        monkeypatch.setenv("RAY_TMPDIR", short)
        done = subprocess.run([*ONLY_LOOPBACK, *command], capture_output=True, text=True, timeout=240)
    assert (done.returncode, Path("died").exists()) == (0, True), done.stderr
    assert "Warning" not in done.stderr
    assert [folder.result().status for folder in run_folders()] == ["finished"] * 2
    parent, *children = tracked_runs()
    assert [(run.info.status, run.data.tags["mlflow.parentRunId"]) for run in children] == [
        ("FINISHED", parent.info.run_id)
    ] * 2


def test_jobs_stop_with_the_command_and_are_not_run_twice_while_they_outlive_it(run):
    sweep = [own_model("Hangs"), "seed=1", "hydra/launcher=submitit_local"]
    with start(*sweep) as command:
        wait_for(Path("hanging").exists)
        command.kill()
    [folder] = run_folders()
    with patch("runner.commands.run.WINDING_DOWN_SECONDS", 0):
        assert run(*sweep).refused("still at work", folder.path.name)
    Sweep(Path("outputs/sweeps", folder.result().sweep)).call_off()
    wait_for(folder.is_tracked)

    Path("hanging").unlink()
    with start(*sweep, f"resume={folder.path}") as command:
        wait_for(Path("hanging").exists)
        command.terminate()
    wait_for(lambda: folder.result().status == "interrupted" and folder.is_tracked(), seconds=30)
    assert (len(run_folders()), len(folder.samples())) == (1, 5)


def test_slurm_is_asked_for_what_the_config_says_and_its_refusal_is_explained(run, monkeypatch):
    for program in ("sbatch", "srun"):
        write(f"bin/{program}", '#!/bin/sh\ncp "$1" asked; echo no such partition >&2; exit 1').chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    ran = run("model=oracle", "shots=0,1", "hydra/launcher=slurm", "hydra.launcher.partition=gpu")
    assert (ran.code, "no such partition" in ran.err, "Traceback" in ran.err) == (3, True, False)
    assert {"--partition=gpu", "--gpus-per-node=1", "--array=0-1%2"} <= set(Path("asked").read_text().split())


def test_a_job_on_another_machine_leaves_sqlite_to_the_command(monkeypatch):
    synced = []
    monkeypatch.setattr(launching, "tracker_for", lambda _: SimpleNamespace(sync=synced.append))
    elsewhere = launching.Origin(host="another")
    elsewhere.track(Path("outputs"), "first")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", "http://127.0.0.1:9")
    elsewhere.track(Path("outputs"), "second")
    assert synced == ["second"]
    with pytest.raises(UsageError, match="shared file system"):
        elsewhere.enter(Path("outputs/sweeps/unseen"))


def test_two_processes_give_one_run_the_same_as_from_one(run, tiny):
    work = [
        f"model={tiny}",
        "model.token_budget=16",
        "model.max_tokens=4",
        "scoring=letter,generate",
        "shots=1",
        "-m",
    ]
    alone = run(*work).folders
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--multi_gpu", "--num_processes=2"]
    launch += ["--main_process_ip=127.0.0.1", "-m", "runner", *work]
    done = subprocess.run([*ONLY_LOOPBACK, *launch], capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr
    together = run_folders()[2:]
    assert [folder.result().environment["processes"] for folder in (*alone, *together)] == [1, 1, 2, 2]
    for one, two in zip(alone, together, strict=True):
        answers = [{s.id: (s.logprobs, s.reply) for s in folder.samples()} for folder in (one, two)]
        assert (answers[0], one.result().model) == (answers[1], two.result().model)


@pytest.mark.parametrize("launched", [True, False])
def test_a_command_that_a_training_job_runs_is_no_part_of_it(launched):
    ranks = {"RANK": "1", "LOCAL_RANK": "1", "WORLD_SIZE": "8"}
    job = f"import os, subprocess, sys; os.environ.update({ranks}); "
    job += "sys.exit(subprocess.call([sys.executable, '-m', 'runner', 'list']))"
    inherited = os.environ | (ranks | {"TORCHELASTIC_RUN_ID": "none"} if launched else {})
    assert b"oracle" in subprocess.check_output([sys.executable, "-c", job], env=inherited, timeout=60)


@given(
    st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=9), min_size=1),
    st.integers(1, 20),
    st.integers(1, 4),
)
def test_each_request_is_dealt_once_and_the_hands_are_even(prompts, least, hands):
    parts = cut(list(map(as_tokens, prompts)), [0] * len(prompts), least)
    dealt = deal(parts, hands)
    assert sorted(index for hand in dealt for part in hand for index in part.requests) == list(
        range(len(prompts))
    )
    loads = [sum(part.tokens for part in hand) for hand in dealt]
    assert max(loads) - min(loads) <= max(part.tokens for part in parts)


def test_a_subjects_examples_are_not_computed_twice():
    prompts = [
        as_tokens([subject] * 100 + [question] * 10) for subject in (1, 2, 3) for question in range(10, 30)
    ]
    assert [part.tokens for part in cut(prompts, [0] * 60, 50)] == [300] * 3
