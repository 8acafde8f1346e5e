import io
import tarfile
from collections import Counter
from pathlib import Path

import fsspec
import pytest

from runner.benchmarks.data import SHIPPED
from runner.benchmarks.terminal.finding import load_tasks
from runner.benchmarks.terminal.tasks import load_task
from tests.support import write
from tests.support.terminal import users_task


def test_the_shipped_set():
    tasks = load_tasks(SHIPPED / "tasks")
    assert list(Counter(task.spec.category for task in tasks).values()) == [6] * 6
    assert Counter(task.spec.language for task in tasks) == {"zh": 18, "en": 18}


@pytest.mark.parametrize("category", ["commands", "repair", "build", "config", "diagnosis", "refactoring"])
def test_every_shipped_solution_passes_and_every_cheat_fails(run, category):
    ran = run(
        "tasks", "check", f"benchmark.categories={category}", f"benchmark.golden={category == 'commands'}"
    )
    assert ran.code == 0, ran.out


@pytest.mark.parametrize(("model", "score"), [("oracle", 1), ("noop", 0)])
def test_the_oracle_and_silence_on_the_shipped_set(run, model, score):
    ran = run(f"model={model}", "benchmark=terminal", "repeats=1")
    assert [ran.result.metrics[key] for key in ("pass_at_1", "golden_pass_rate", "samples")] == [
        score,
        score,
        39,
    ]
    assert not any(sample.violations for sample in ran.samples)


def test_a_new_task_is_sound_and_a_weak_one_is_found_out(run):
    assert run("tasks", "new", "mine/007").code == 0
    ran = run("tasks", "check", "mine")
    assert (ran.code, "Under 30 tasks" in ran.out, "fewer than 5" in ran.out) == (0, True, True)
    assert run("tasks", "new", "mine/007").refused("exists")
    users_task("naive", "mine")
    users_task("unsolvable", "mine", verify={"command": "false"})
    ran = run("tasks", "check", "mine")
    assert ran.code == 1
    assert "naive: making every script exit 0 at once passes" in ran.out
    assert "unsolvable: its solution fails" in ran.out


def archive(*members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as packed:
        for name, kind, link in members:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, link
            packed.addfile(member, io.BytesIO())
    return buffer.getvalue()


def test_a_snapshot_from_an_archive_or_a_url():
    data = archive(("./src/a.txt", tarfile.REGTYPE, ""), ("b", tarfile.SYMTYPE, "src/a.txt"))
    fsspec.filesystem("memory").pipe("/bucket/s.tar.gz", data)
    for source in ("s.tar.gz", "memory://bucket/s.tar.gz"):
        users_task(initial_snapshot=source)
        Path("tasks/t/s.tar.gz").write_bytes(data)
        assert sorted(load_task(Path("tasks/t")).snapshot) == ["b", "src", "src/a.txt"]


@pytest.mark.parametrize(
    "members",
    [
        [("../out", tarfile.REGTYPE, "")],
        [("/out", tarfile.REGTYPE, "")],
        [("link", tarfile.SYMTYPE, "/tmp"), ("link/out", tarfile.REGTYPE, "")],
        [("out", tarfile.LNKTYPE, "/etc/passwd")],
        [("out", tarfile.CHRTYPE, "")],
    ],
)
def test_an_unsafe_archive_is_refused(run, members):
    ask = users_task(initial_snapshot="s.tar.gz")
    Path("tasks/t/s.tar.gz").write_bytes(archive(*members))
    assert run("model=noop", *ask).refused("initial_snapshot", "out")


def test_a_snapshot_of_the_tasks_own_folder_gives_nothing_away():
    users_task(initial_snapshot=".")
    assert {path.partition("/")[0] for path in load_task(Path("tasks/t")).snapshot} == {"workspace"}


@pytest.mark.parametrize(
    ("spec", "phrase"),
    [
        ({"forbiden_paths": ["x"]}, "Did you mean 'forbidden_paths'"),
        ({"limits": {"memory": 1}}, "Did you mean 'memory_mb'"),
        ({"limits": {"network": True}}, "list the hosts"),
        ({"verify": {"command": "x", "success_when": "__import__('os')"}}, "exit_code == 0"),
        ({"initial_snapshot": "missing"}, "missing"),
        ({"forbidden_paths": ["[z-a]"]}, "not a valid glob"),
        ({"limits": {"network": ["https://a.test"]}}, "should be a host"),
        ({"task_id": "../x"}, "task_id"),
    ],
)
def test_a_mistake_in_a_task_is_named(run, spec, phrase):
    assert run("model=noop", *users_task(**spec)).refused("task.yaml", phrase)


def test_no_task_is_silently_left_out(run):
    ask = users_task()
    users_task("u", task_id="t")
    assert run("model=noop", *ask).refused("both 't'")
    Path("tasks/u/task.yaml").rename("tasks/u/task.yml")
    assert run("model=noop", *ask).refused("task.yml")
    write("tasks/u/task.yaml", "")
    assert run("model=noop", *ask).refused("should hold")
