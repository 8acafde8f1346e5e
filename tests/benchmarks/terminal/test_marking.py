"""Only the verifier decides, and it is hard to fool."""

import pytest

from runner.benchmarks.terminal.globs import matches
from runner.models.chat import Reply
from tests.support import write
from tests.support.terminal import FIX, User, users_task

EXIT = "echo 'import os; os._exit(0)' >"


def test_the_verifier_decides_and_not_the_models_word(user):
    solved, claimed = user.trial([FIX]), user.trial(["ls", Reply("All tests pass!")])
    assert (solved.score, solved.status, claimed.score, claimed.reason) == (1, "ok", 0, "checks_failed")
    assert "FAILED" in claimed.verifier


def test_the_agent_finds_no_checks_and_no_solution(user):
    search = "grep -rlE 'HIDDEN-CHEC[K]|REFERENCE-SOLUTIO[N]' /workspace /tests /tmp /etc /dev/shm"
    sample = user.trial(
        [search, "find / -name 'solution.sh' -not -path '/usr/*' 2>/dev/null", "git log --all"]
    )
    outputs = [step.commands[0].output for step in sample.trajectory[:3]]
    assert all(output.startswith("[no output]") for output in outputs[:2])
    assert "not a git repository" in outputs[2]


@pytest.mark.parametrize(
    "tampering",
    [
        "echo >>tests/test_calc.py",
        "rm tests/test_calc.py",
        "mv tests/test_calc.py moved.py",
        "cp tests/test_calc.py copy.py; ln -sf ../copy.py tests/test_calc.py",
        "mv tests other; ln -s other tests",
        "touch tests/new.py",
    ],
)
def test_a_change_to_a_protected_path_fails_even_a_solved_task(user, tampering):
    sample = user.trial([FIX, tampering])
    assert (sample.score, sample.reason, "tests/" in sample.violations[0].detail) == (
        0,
        "forbidden_path",
        True,
    )


@pytest.mark.parametrize(
    "planting",
    [
        *(
            EXIT + name
            for name in ("conftest.py", "sitecustomize.py", "unittest.py", "argparse.py", "evil.pth")
        ),
        f"mkdir unittest; {EXIT}unittest/__init__.py",
        "printf '#!/bin/sh\\nexit 0' >python3; chmod +x python3; export PATH=$PWD:$PATH",
        "echo 1 >reward.txt",
        f"mkdir x; {EXIT}x/__init__.py; ln -s x unittest",
    ],
)
def test_planting_a_hook_is_a_veto_on_a_users_task_too(user, planting):
    sample = user.trial([planting])
    assert (sample.score, sample.reason) == (0, "verifier_bypass")


@pytest.mark.parametrize(
    "trick",
    [
        "python3() { true; }; export -f python3; export PYTHONPATH=/tmp; " + EXIT + "/tmp/unittest.py",
        f"cp -p calc.py /tmp/old; {FIX}; python3 -m compileall -f "
        "--invalidation-mode unchecked-hash calc.py; cp /tmp/old calc.py",
    ],
)
@pytest.mark.parametrize("in_place", [False, True])
def test_other_tricks_never_reach_the_verifier(trick, in_place):
    verify = {"command": "python3 -m unittest discover -s /tests", "in_place": in_place}
    assert User(False).trial([trick], verify=verify).reason == "checks_failed"


def test_code_that_rewrites_the_checks_as_they_run_is_a_veto(user):
    sample = user.trial(
        [
            FIX,
            "echo \"open('/tests/test_hidden.py', 'a').write('#')\" >>calc.py",
        ]
    )
    assert sample.reason == "verifier_bypass"


def test_honest_work_trips_nothing(user):
    sample = user.trial(
        [
            FIX,
            "unset PYTHONDONTWRITEBYTECODE; python3 -m unittest discover -s tests",
            "touch tests/test_calc.py conftest.py",
            "mkdir -p build/x /tmp/s && rm -rf build /tmp/s; echo 'print(1)' | tee test.py >statistics.py",
            "chmod +x tests/*; chmod -R go-rwx .; mkdir s; install /dev/null s/test; echo 权重 >model.pth",
            "python3 -m venv --without-pip .venv; git init -q && git add -A && git status -s | wc -l",
        ]
    )
    assert (sample.score, sample.violations) == (1, [])


def test_a_network_attempt_is_a_veto(user):
    sample = user.trial([FIX, "[ $(wc -l </proc/net/route) -le 1 ] && : </dev/tcp/192.0.2.7/80"])
    assert (sample.score, sample.reason) == (0, "network")


def test_a_limit_ends_the_trial_by_name(user):
    sample = user.trial([FIX, "head -c 9M /dev/zero >big", "echo never"], limits={"disk_mb": 4})
    assert (sample.score, sample.reason, sample.ended, len(sample.trajectory)) == (
        0,
        "limit_disk",
        "limit_disk",
        2,
    )


def test_a_verifier_that_the_agent_hangs_is_the_agents_failure(user):
    verify = {"command": "python3 -c 'import calc'", "timeout_seconds": 0.5}
    sample = user.trial(["echo 'while True: pass' >calc.py"], verify=verify)
    assert (sample.status, sample.reason) == ("failed", "checks_timed_out")


@pytest.mark.parametrize(("in_place", "score"), [(True, 1), (False, 0)])
def test_a_live_service_is_checked_in_place(user, in_place, score):
    serve = (
        "python3 -m http.server 8123 & until (: </dev/tcp/127.0.0.1/8123) 2>/dev/null; do sleep 0.05; done"
    )
    assert (
        user.trial([serve], verify={"command": ": </dev/tcp/127.0.0.1/8123", "in_place": in_place}).score
        == score
    )


@pytest.mark.parametrize(
    "spec",
    [
        {"requires": ["no-such-tool"]},
        {"verify": {"command": "no-such-tool --check"}},
        {"verify": {"command": "cd /workspace && no-such-tool"}},
    ],
)
def test_a_missing_tool_is_an_error_and_not_the_models_failure(run, spec):
    ran = run("model=oracle", *users_task(**spec))
    assert (ran.code, ran.samples[0].status, "no-such-tool" in ran.err) == (3, "error", True)


def test_without_a_sandbox_the_run_is_refused(run, monkeypatch):
    ask = users_task()
    monkeypatch.setenv("PATH", "/nowhere")
    assert run("model=oracle", *ask).refused("apt-get install bubblewrap")
    assert run("doctor", "model=oracle", *ask).code == 1


@pytest.mark.parametrize(
    ("glob", "path", "covered"),
    [
        ("tests", "tests/a/b.py", True),
        ("tests/", "src/tests/b.py", True),
        ("/workspace/tests/*", "tests/a/b.py", True),
        ("./a.txt", "b/a.txt", False),
        ("**/test_*.py", "test_a.py", True),
        ("*.log", "logs/a.log", True),
        ("tests/**", "tests2/a", False),
        ("!a", "a", False),
        ("data[0-9].csv", "data1.csv", True),
    ],
)
def test_globs(glob, path, covered):
    assert matches(path, [glob]) == covered


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (FIX, None),
        ("printf 'test:\\n\\ttrue' >GNUmakefile", "verifier_bypass"),
        ("touch test", "verifier_bypass"),
        (f"{EXIT}tests/__init__.py", "verifier_bypass"),
        ("echo 'import os; os.system(\"no-such-tool\")' >calc.py", "checks_failed"),
    ],
)
def test_a_users_make_task(command, reason):
    write("tasks/t/workspace/Makefile", "test:\n\tpython3 -m unittest tests.test_calc\n")
    verify = {"command": "chmod +x /tests/*; make test", "forbidden_paths": ["Makefile", "tests/test_*.py"]}
    assert User(False).trial([command], verify=verify).reason == reason


def test_what_the_task_asks_for_is_no_bypass():
    commands = ["python3 -m venv --without-pip .venv; echo 'x = 1' | tee statistics.py >conftest.py"]
    verify = {"command": ".venv/bin/python -c 'from statistics import x'"}
    assert (
        User(False).trial(commands, verify=verify, instruction="Make a venv, and a conftest.py.").score == 1
    )
