"""What a terminal run keeps, and what it must not."""

import json
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlflow.tracing.client import TracingClient

from runner.benchmarks.terminal.benchmark import Terminal
from runner.benchmarks.terminal.patches import patch
from runner.benchmarks.terminal.redaction import redact
from runner.benchmarks.terminal.review import pass_all, pass_at
from runner.sandbox.snapshot import Entry
from runner.tracking import Mirror
from tests.support import cli, own_model, write
from tests.support.api import Said, one_vendor
from tests.support.mlflow import client, tracked_runs
from tests.support.terminal import FIX, users_task

PRIVATE = ["ghp_" + "a1" * 18, "10.20.30.40", "li.lei@example.com", "13812345678", "11010519491231002X"]


@pytest.mark.parametrize("secret", [*PRIVATE, "AKIA" + "A" * 16, "192.168.0.1"])
def test_private_things_are_redacted(secret):
    assert secret not in redact(f"联系{secret}。x={secret}\n")


def test_secrets_by_their_setting_and_ordinary_text_that_stays():
    assert (
        redact("DB_PASSWORD='hunter2hunter2' redis://u:pw@host")
        == "DB_PASSWORD='[secret]' redis://u:[password]@host"
    )
    ordinary = "token = next_token2(x); v1.10.2.3 127.0.0.1 8.8.8.8 1700000000123"
    ordinary += " @decorator.name task-0123456789abcdef0"
    assert redact(ordinary) == ordinary


lines = st.lists(
    st.sampled_from([b"a\n", b"b\r\n", "中\n".encode(), b"\xff\0", b"-- x\n", b"end", b"ip 10.1.2.3\n"]),
    max_size=9,
)
files = st.builds(Entry, st.just("file"), lines.map(b"".join), st.sampled_from([0o644, 0o755]))
trees = st.dictionaries(st.sampled_from(["a", "d/b c", '中"文']), files | st.just(Entry("link", b"target")))


@given(trees, trees)
def test_any_patch_applies_and_shows_no_secret(before, after):
    text = patch(before, after)
    assert "10.1.2.3" not in text
    folder = Path(tempfile.mkdtemp(dir="."))
    for path, entry in before.items():
        (folder / path).parent.mkdir(exist_ok=True)
        if entry.kind == "link":
            (folder / path).symlink_to(entry.data.decode())
        else:
            (folder / path).write_bytes(entry.data)
            (folder / path).chmod(entry.mode)
    subprocess.run(
        ["git", "apply", "--allow-empty", "--whitespace=nowarn"], input=text.encode(), cwd=folder, check=True
    )
    found = {
        str(file.relative_to(folder)): bytes(file.readlink()) if file.is_symlink() else file.read_bytes()
        for file in folder.rglob("*")
        if not file.is_dir()
    }

    def masked(data):
        return data.replace(b"10.1.2.3", b"[address]")

    assert {path: masked(data) for path, data in found.items()} == {
        path: masked(entry.data) for path, entry in after.items()
    }


@one_vendor
def test_the_model_sees_secrets_that_nothing_stored_or_uploaded_holds(api):
    ask = users_task()
    write("tasks/t/workspace/notes.txt", "\n".join(PRIVATE) + "\n")
    commands = ["cat notes.txt", f"echo {PRIVATE[0]} >>notes.txt; {FIX}"]
    api.behaviour = lambda seen: (
        Said(PRIVATE[2], None, "call", ("shell", json.dumps({"command": commands[seen.number]})))
        if seen.number < 2
        else Said("")
    )
    ran = cli(*api.model, *ask)
    assert (
        ran.result.metrics["pass_at_1"],
        all(secret in json.dumps(api.seen[1].body) for secret in PRIVATE),
    ) == (1, True)
    stored = b"".join(file.read_bytes() for file in Path("outputs").rglob("*") if file.is_file())
    assert not [secret for secret in PRIVATE if secret.encode() in stored]

    [tracked] = tracked_runs()
    [trace] = client().search_traces(locations=[tracked.info.experiment_id], run_id=tracked.info.run_id)
    spans = sorted(trace.data.spans[1:], key=lambda span: span.start_time_ns)
    assert [span.name for span in spans] == ["reply", "shell", "reply", "shell", "reply"]


def test_every_span_of_many_long_trajectories_arrives():
    ran = cli(own_model("Commands", commands=[f": {n}" for n in range(28)]), *users_task()[:-1], "repeats=45")
    with closing(sqlite3.connect("outputs/mlflow.db")) as store:
        counts = [
            store.execute(f"select count(*) from {table}").fetchone()[0] for table in ("trace_info", "spans")
        ]
    assert (ran.code, counts) == (0, [45, 45 * 58])


def test_traces_cut_short_by_an_outage_arrive_whole_and_once(run, monkeypatch):
    folder = run(own_model("Commands", commands=[": 1", ": 2"]), *users_task()[:-1], "repeats=3").folder
    mirror, start_trace = Mirror(Path("outputs")), TracingClient.start_trace

    def fails_midway(tracing, info):
        if info.tags["repeat"] == "1":
            raise ConnectionError
        return start_trace(tracing, info)

    with monkeypatch.context() as outage, pytest.raises(ConnectionError):
        outage.setattr(TracingClient, "start_trace", fails_midway)
        mirror.sync(folder)
    assert not folder.is_tracked()
    mirror.sync(folder)
    traces = client().search_traces(locations=[folder.link()["experiment_id"]])
    assert sorted((trace.info.tags["repeat"], len(trace.data.spans)) for trace in traces) == [
        (repeat, 6) for repeat in "012"
    ]


def test_pass_at_k_and_pass_all():
    assert [pass_at(k, 4, 2) for k in (1, 2, 3)] == pytest.approx([1 / 2, 5 / 6, 1])
    assert [pass_all(k, 4, 2) for k in (1, 2, 3)] == pytest.approx([1 / 2, 1 / 6, 0])


def test_repeats_and_golden_tasks(run):
    ask = [word for word in users_task() if "golden" not in word and "repeats" not in word]
    ran = run(own_model("Commands", commands=json.dumps([FIX]), only_repeat=0), *ask)
    metrics = ran.result.metrics
    assert [
        metrics[key] for key in ("pass_at_1", "pass_at_3", "pass_all_3", "golden_pass_rate")
    ] == pytest.approx([1 / 3, 1, 0, 0])
    assert metrics["repeat_deviation"] == pytest.approx(3**-0.5)
    assert [sample.id.startswith("golden/") for sample in ran.samples] == [True] * 9 + [False] * 3
    assert "Suspect the set-up" in ran.out


def test_a_frozen_protocol_pins_the_tasks_the_limits_and_the_tools(run, monkeypatch):
    ask, again = users_task(), ["protocol=p", "model=oracle", "benchmark.data=tasks", "repeats=1"]
    assert run("freeze", "p", "model=oracle", *ask, "sandbox.memory_mb=200").code == 0
    assert run(*again, "sandbox.enforce=watchdog").result.environment["limits_by"] == "rlimits and a watchdog"
    assert run(*again, "sandbox.memory_mb=300").refused("sandbox.memory_mb as 200")
    write("tasks/t/checks/more.py", "")
    assert run(*again).refused("tasks.t.data")
    monkeypatch.setattr(Terminal, "_programs", {"bash": "1.0"})
    assert run(*again).refused("programs")


@pytest.mark.parametrize(
    "line",
    [
        *(
            "redis://:SECRETxyz@localhost",
            "DB_PASSWORD=SECRETxyz",
            'PASSWORD="Pa$$SECRET1"',
            "DB_PASS=SECRETxyz",
        ),
        *("password   = SECRET123", "mysql --password SECRETxyz", "curl -u me:SECRETxyz", "密码：SECRET123"),
        *("SECRET_KEY_BASE=0aSECRET", "sk_live_SECRETabcdefghijkl"),
    ],
)
def test_the_usual_ways_of_writing_a_password(line):
    assert "SECRET" not in redact(line).replace("SECRET_KEY", "")
