import os
import resource
import signal
import socket
from collections import Counter

import pytest

from tests.support import cli, run_folders, start, sums, wait_for, write_csv
from tests.support.api import Said, error, hang, knows_most, one_vendor
from tests.support.mlflow import tracked_runs

pytestmark = one_vendor
PINNED = "model.revision=1"


def stop_with_errors(run, api, *command):
    api.behaviour = lambda seen: error(500, "oops") if seen.item in (3, 4) else knows_most(seen)
    ran = run(*command, "model.retries=0")
    assert ran.code == 3
    api.behaviour, api.seen = knows_most, []
    return ran


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_killed_halfway_only_the_calls_in_flight_are_paid_twice(api, how):
    command = [*api.exam(40), PINNED, "model.concurrency=4", "seed=1,2", "-m"]
    api.behaviour = lambda seen: knows_most(seen) if seen.number < 60 else hang()
    process = start(*command)
    wait_for(lambda: len(api.seen) == 64)
    process.send_signal(how)
    process.communicate()
    wait_for(lambda: (last := run_folders()[-1]).result().status == "interrupted" and last.is_tracked())
    before = {run.info.run_id for run in tracked_runs()}

    api.behaviour = knows_most
    ran = cli(*command)
    assert (ran.code, len(api.seen), "Resuming" in ran.err) == (0, 84, True)
    for folder in ran.folders:
        assert Counter(sample.id for sample in folder.samples()) == {f"all/{n}": 1 for n in range(40)}
        assert (folder.result().metrics["accuracy"], folder.result().metrics["calls"]) == (0.8, 40)
    assert {run.info.run_id: run.info.status for run in tracked_runs()} == dict.fromkeys(before, "FINISHED")
    assert len(before) == 3


def test_after_a_full_disk(api):
    command = [*api.exam(200), PINNED, "model.concurrency=1"]
    small_disk = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))}
    full = cli(*command, env=os.environ | {"MLFLOW_TRACKING_URI": "sqlite:///lost.db"}, **small_disk)
    assert (full.code, "Traceback" in full.err) == (1, False)
    assert not all(file.read_bytes().endswith(b"\n") for file in full.folder.path.glob("*.jsonl"))
    ran = cli(*command)
    assert (ran.result.metrics["accuracy"], len(ran.samples)) == (0.8, 200)
    assert len(api.seen) <= 201  # the answer that could not be written


def test_only_the_errors_are_asked_again_and_a_finished_run_is_asked_afresh(run, api):
    stopped = stop_with_errors(run, api, *api.exam(), PINNED)
    assert (run(*api.exam(), PINNED).folders, api.items()) == ([], [3, 4])
    assert [stopped.result.metrics[key] for key in ("accuracy", "samples", "errors")] == [0.8, 20, 0]
    assert stopped.result.error is None
    assert (len(run(*api.exam(), PINNED).folders), len(api.seen)) == (1, 22)


@pytest.mark.parametrize("sweep", [[], ["seed=1,2", "-m"]], ids=["run", "sweep"])
def test_an_endpoint_without_a_revision_goes_on_only_when_told(run, api, sweep):
    stopped = stop_with_errors(run, api, *api.exam(), *sweep)
    hint = f"resume={stopped.folders[0].path}"
    assert hint in stopped.err

    api.behaviour = lambda _: Said("A")  # new weights under the old name
    fresh = run(*api.exam(), *sweep)
    assert hint in fresh.err
    assert [{sample.reply for sample in folder.samples()} for folder in fresh.folders] == [{"A"}] * len(
        stopped.folders
    )

    api.behaviour, api.seen = knows_most, []
    assert (run(*api.exam(), *sweep, hint).folders, set(api.items())) == ([], {3, 4})
    assert {folder.result().metrics["accuracy"] for folder in stopped.folders} == {0.8}


def test_resume_refuses_other_work(run, api):
    hint = f"resume={stop_with_errors(run, api, *api.exam()).folder.path}"
    assert run(*api.exam(), hint, "seed=1").refused("seed: 42 vs 1")
    assert run(*api.exam(), hint, "model.max_tokens=9").refused("max_tokens: 4096 vs 9")
    assert run(*api.exam(), hint, "seed=1,2", "-m").refused("not a run of this sweep")
    assert run(*api.exam(), "resume=nothing").refused("neither a run folder")


@pytest.mark.parametrize("change", ["reuse=none", "model.revision=2", "model.temperature=1"])
def test_nothing_is_reused_when_told_not_to_or_across_identities(run, api, change):
    stop_with_errors(run, api, *api.exam(), PINNED)
    more = [] if "revision" in change else [PINNED]
    more += [] if "reuse" in change else ["reuse=all"]
    assert (len(run(*api.exam(), change, *more).folders), len(api.seen)) == (1, 20)


def test_reuse_all_marks_again_without_a_call(run, api):
    command = [*api.exam(), PINNED, "reuse=all", "model.price.input=1", "model.price.output=1"]
    first = run(*command).result.metrics
    write_csv("sums.csv", [[*row[:-1], "A"] for row in sums(20)])
    again = run(*command).result.metrics
    assert (len(api.seen), again["accuracy"], again["reused"], again["cost"]) == (20, 0.25, 20, 0)
    assert again["cost_per_item"] == first["cost_per_item"] > 0
    run(*command, "repeats=2")
    assert len(api.seen) == 40


def test_two_processes_in_one_outputs_do_not_share_a_run(api):
    command = [*api.exam(), PINNED, "model.concurrency=2"]
    api.behaviour = lambda seen: hang() if seen.number == 5 else knows_most(seen)
    with start(*command) as first:
        try:
            wait_for(lambda: len(api.seen) == 20)
            assert cli(*command, f"resume={run_folders()[0].path}").refused("Another process")
            second = cli(*command)
        finally:
            first.terminate()
    assert [len(folder.samples()) for folder in second.folders] == [19, 20]
    assert len(api.seen) == 40


def test_a_run_whose_tracking_failed_is_sent_later(api):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        down = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        env = os.environ | down | {"MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
        assert "`track`" in cli(*api.exam(), "seed=1,2", "-m", env=env).err
        assert cli("track", env=env).code == 1
    assert "MLflow: 2" in cli("track").out
    assert "MLflow: 0" in cli("track").out
    assert [(run.info.status, run.data.metrics.get("accuracy")) for run in tracked_runs()] == [
        ("FINISHED", score) for score in (None, 0.8, 0.8)
    ]


def test_a_corrected_sweep_keeps_the_finished_jobs_once(run, api):
    command = [*api.exam(), PINNED, "-m"]
    assert run(*command, "shots=0,5").code == 2
    assert (run(*command, "shots=0").code, len(api.seen)) == (0, 20)
    assert (run(*command, "shots=0").code, len(api.seen)) == (0, 40)
