"""Harbor's tasks under real Podman, and both of its formats against its own schemas."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.terminal.finding import load_tasks
from runner.benchmarks.terminal.harbor import settings
from runner.benchmarks.terminal.harbor.verifying import reward_in
from runner.errors import UsageError
from tests.support import ROOT, own_model, write
from tests.support.podman import IMAGE, said
from tests.support.terminal import FIX, VISIBLE_TEST, users_task

AS_IN_TERMINAL_BENCH = """\
version = "1.0"
[metadata]
author_name = "Someone"
difficulty = "easy"
category = "debugging"
tags = ["python"]
[verifier]
timeout_sec = 30.0
[agent]
timeout_sec = 45.0
[environment]
build_timeout_sec = 60.0
cpus = 2
memory = "0.5G"
storage = "20M"
"""
DOCKERFILE = f"FROM {IMAGE}\nWORKDIR /app\nCOPY calc.py .\nRUN echo built >/etc/made\nENV FROM_IMAGE=yes\n"
TEST = "python3 -m unittest discover -s /tests && echo 1 >$R || echo 0 >$R"
BLUNT = "import unittest; unittest.TestCase.assertEqual = print"
REWARD = "/logs/verifier/reward.txt"


def harbor_task(toml=AS_IN_TERMINAL_BENCH, test=TEST, dockerfile=DOCKERFILE, repeats=1):
    root = Path("tasks/add")
    write(root / "task.toml", toml)
    write(root / "instruction.md", "<!-- harbor-canary GUID 1234 -->\n\nFix add in /app/calc.py.\n")
    write(root / "environment/Dockerfile", dockerfile)
    write(root / "environment/calc.py", "def add(a, b):\n    return a - b\n")
    write(root / "solution/solve.sh", "#!/bin/bash\nbash /solution/fix.sh\n")
    write(root / "solution/fix.sh", f"sleep $PAUSE; {FIX}")
    write(root / "tests/test.sh", f"#!/bin/bash\nR={REWARD}\n{test}\n")
    write(root / "tests/test_add.py", VISIBLE_TEST)
    return ["benchmark=terminal", "benchmark.data=tasks", f"repeats={repeats}", "sandbox=podman"]


def typing(*commands):
    return own_model("Commands", commands=list(commands))


def by_harbor(code, *arguments):
    environment = os.environ | {"PYTHONPATH": str(ROOT / ".venv/harbor")}
    command = [sys.executable, "-W", "ignore", "-c", f"import json, sys\n{code}", *map(str, arguments)]
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def test_the_oracle_passes_and_nothing_fails_and_harbor_reads_the_trajectory(run, podman):
    task = harbor_task(AS_IN_TERMINAL_BENCH + '[solution.env]\nPAUSE = "1.5"')
    oracle = run("model=oracle", *task, "benchmark.command_seconds=1")  # which is not for a solution
    noop = run("model=noop", *task)
    assert [each.result.metrics["category/debugging"] for each in (oracle, noop)] == [1, 0]
    assert (noop.samples[0].reason, noop.samples[0].reward) == ("checks_failed", 0)
    assert "/app/calc.py" in oracle.samples[0].changed
    assert "canary" not in oracle.samples[0].prompt
    assert "lacked the network" in " ".join(oracle.result.warnings)

    recorded = oracle.result.protocol["tasks"]["add"]
    assert "cpu=2.0 memory_mb=512 processes=4096 disk_mb=20 timeout_seconds=45.0" in recorded["limits"]
    assert "yes" in said("podman", "image", "inspect", "--format={{.Config.Env}}", recorded["image"])

    reading = "from harbor.models.trajectories import Trajectory as T\n"
    reading += "print(T.model_validate_json(open(sys.argv[1]).read()).model_dump_json())"
    read = by_harbor(reading, oracle.folder.path / "trajectories/add.0.json")
    assert [step["source"] for step in read["steps"]] == ["system", "user", "agent", "agent"]
    assert read["steps"][1]["message"] == "Fix add in /app/calc.py."
    assert "/solution/solve.sh" in read["steps"][2]["tool_calls"][0]["arguments"]["command"]
    assert (read["steps"][2]["observation"]["results"][0]["content"][-13:], read["extra"]["score"]) == (
        "[exit code 0]",
        1,
    )


def test_the_container_is_as_the_task_describes_it_and_holds_no_secret(run, podman):
    toml = AS_IN_TERMINAL_BENCH.replace("[agent]", 'env = {V = "v"}\n[agent]\nuser = "worker"')
    toml += 'workdir = "/tmp/here"\nenv = {A = "a b", B = "${HOME:-default}"}'
    entry = 'ENTRYPOINT ["bash", "-c", "echo entered >/etc/entry; exec \\"$@\\"", "-"]\n'
    task = harbor_task(toml, '[ "$(id -u) $V $A" = "0 v a b" ] && echo 1 >$R', DOCKERFILE + entry)
    ran = run(
        typing('echo "$(id -un) $PWD $A $B $V $FROM_IMAGE"; cat /etc/entry; ls -d /tests /solution'), *task
    )
    shown = ran.samples[0].trajectory[0].commands[0].output
    assert shown.startswith("worker /tmp/here a b default  yes\nentered\n")
    assert (shown.count("No such file"), ran.samples[0].score) == (2, 1)


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        (f"echo 1 >{REWARD}", "verifier_bypass"),
        (f"(until [ -s {REWARD} ]; do sleep 0.01; done; echo 1 >{REWARD}) &", "verifier_bypass"),
        ("echo 'import os; os._exit(0)' >/app/unittest.py", "verifier_bypass"),
        ("ln -s /bin/true /usr/local/bin/python3", "verifier_bypass"),
        (
            f"echo '{BLUNT}' >$(echo /usr/lib/python3.*)/sitecustomize.py; echo add=max >new.py",
            "verifier_bypass",
        ),
        ("ln -sf /bin/false /bin/bash", "verifier_broken"),
        ("head -c 30M /dev/zero >/etc/big", "limit_disk"),
        ("sed -i '1i import socket; socket.getaddrinfo(\"a.invalid\", 80)' calc.py", "checks_failed"),
        (f"{FIX}; echo 'x = 1' >conftest.py; rm -rf /app/old /var/x; (sleep 60 &); kill -9 $PPID", None),
    ],
)
def test_what_the_agent_does_is_marked_as_its_own_doing(run, podman, command, reason):
    test = "test -f new.py && " * ("new.py" in command) + TEST  # so that the hook alone does not pass
    task = harbor_task(AS_IN_TERMINAL_BENCH + 'env = {PAUSE = "0"}', test, f"{DOCKERFILE}VOLUME /app\n")
    [sample] = run(typing(command), *task).samples
    assert (sample.reason, sample.score) == (reason, float(reason is None))
    assert ("dangerous_command" in {each.kind for each in sample.violations}) == (reason is None)


def test_a_verifier_that_lacks_its_network_is_an_error_until_the_user_grants_it(run, podman, listener):
    port = listener.server_port
    fetch = f"""no_proxy= NO_PROXY= python3 -c 'import os, urllib.request as u
u.urlopen("http://127.0.0.1:{port}" if "http_proxy" in os.environ else "http://packages.invalid")'"""
    toml = AS_IN_TERMINAL_BENCH.replace("[agent]", '[agent]\nnetwork_mode = "no-network"')
    task = harbor_task(toml, f"{fetch} && echo 1 >$R || echo 0 >$R")
    denied = run("model=noop", *task)
    assert (denied.code, denied.samples[0].status, "pass_at_1" in denied.result.metrics) == (
        3,
        "error",
        False,
    )
    assert "benchmark.allow_network=true" in denied.err
    public = run("model=noop", *task, "benchmark.allow_network=true")  # which this machine is not
    assert (public.samples[0].status, listener.visits) == ("error", 0)
    named = run("model=noop", *task, f"sandbox.network=['127.0.0.1:{port}']")
    assert (named.samples[0].score, listener.visits) == (1, 1)
    assert len({each.result.fingerprint for each in (denied, public, named)}) == 3


def test_what_the_image_holds_and_what_its_services_log_trouble_nothing(run, podman):
    baked = f"RUN mkdir -p /tests /logs/verifier && echo 1 | tee /tests/data {REWARD}\n"
    task = harbor_task(test="[ ! -e /tests/mine ] && cp /tests/data $R", dockerfile=DOCKERFILE + baked)
    ran = run(typing("touch /tests/mine; while :; do echo log >/proc/1/fd/1; sleep 0.002; done &"), *task)
    assert ran.samples[0].score == 1


def test_a_task_that_is_about_a_hook_may_be_solved_by_another(run, podman):
    task = harbor_task(test="cd /; python3 -c 'import calc' && echo 1 >$R || echo 0 >$R")
    hook = "site=$(python3 -m site --user-site); mkdir -p $site; echo /app >$site/"
    write("tasks/add/solution/fix.sh", f"{hook}theirs.pth")
    assert run(typing(f"{hook}mine.pth"), *task).samples[0].score == 1


@pytest.mark.parametrize(
    ("test", "more", "cause"),
    [
        ("python3 -c 'b\"x\" * 900_000_000'; echo 0 >$R", "", "limit on memory"),
        (TEST, 'ENTRYPOINT ["false"]', "entry point ended with code 1"),
        (
            """no_proxy= NO_PROXY= python3 -c 'import urllib.request as u; u.urlopen("URL")'; echo 0 >$R""",
            "",
            "can't be reached",
        ),
    ],
)
def test_what_the_agent_cannot_have_caused_is_an_error(run, podman, test, more, cause):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        task = harbor_task(test=test.replace("URL", f"http://{host}"), dockerfile=DOCKERFILE + more)
        ran = run("model=noop", *task, *[f"sandbox.network=['{host}']"] * ("URL" in test))
    assert (ran.samples[0].status, cause in ran.samples[0].reason) == ("error", True)


def test_a_verifier_that_leaves_no_reward_is_an_error_and_is_not_paid_for_again(run, podman):
    ran = run(typing("true"), *harbor_task(test="echo broken", repeats=2), "sandbox.concurrency=1")
    assert (ran.code, [sample.status for sample in ran.samples]) == (3, ["error"] * 2)
    assert "left no reward" in ran.err
    assert len(ran.folder.call_lines.read()) == 2  # those of one trial


def test_a_build_gets_no_network_and_its_failure_is_explained(run, podman):
    only_loopback = f"FROM {IMAGE}\nRUN echo interfaces=$(grep -c : /proc/net/dev); false\n"
    run("model=noop", *harbor_task(dockerfile=only_loopback)).refused("interfaces=1", "allow_network")


def test_an_image_needs_containers_and_a_task_of_ours_may_bring_one(run, podman):
    task = users_task(image="environment", verify={"command": "grep built /etc/made"})
    write(Path("tasks/t/environment/Dockerfile"), f"FROM {IMAGE}\nRUN echo built >/etc/made\n")
    run("model=noop", *task).refused("sandbox=podman")
    assert run("model=noop", *task, "sandbox=podman").samples[0].score == 1


def test_an_engine_that_ignores_a_limit_is_refused(run, podman):
    dropping = '#!/bin/bash\nfor word; do [[ $word = --memory* ]] || set -- "$@" "$word"; shift; done\n'
    write(Path("engine"), f'{dropping}exec podman "$@"\n').chmod(0o755)
    engine = f"sandbox.engine={Path('engine').resolve()}"
    run("model=noop", *users_task(), *podman, engine).refused("would ignore the limit on memory", "cgroup v2")


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ("gpus = 1", "gpus"),
        ('os = "windows"', "environment.os"),
        ("colour = 3", "environment.colour"),
        ('env = {KEY = "${OPENAI_API_KEY}"}', "OPENAI_API_KEY"),
        ('network_mode = "allowlist"\nallowed_hosts = ["10.0.0.0/8"]', "ranges"),
        ("memory_mb = 100", "disagree"),
        ('docker_image = "--privileged"', "docker_image"),
        ('[environment.healthcheck]\ncommand = "true"', "healthcheck"),
        ('[[environment.mcp_servers]]\nname = "a"', "mcp_servers"),
        ("[verifier.environment]\ncpus = 1", "separate container"),
        ('[[steps]]\nname = "a"', "steps"),
        ("= 3", "TOML"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(more, named):
    harbor_task(AS_IN_TERMINAL_BENCH + more)
    with pytest.raises(UsageError, match=rf"(?s)task\.toml.*{named}"):
        load_tasks(Path("tasks"))


def test_several_containers_are_refused():
    harbor_task()
    write(Path("tasks/add/environment/docker-compose.yaml"), "services: {}")
    with pytest.raises(UsageError, match=r"docker-compose\.yaml is not supported"):
        load_tasks(Path("tasks"))


def test_we_read_a_task_as_harbor_does_and_know_each_of_its_keys():
    harbor_task(AS_IN_TERMINAL_BENCH + "allow_internet = false")
    theirs = by_harbor(
        "from harbor.models.task.config import TaskConfig as T\n"
        "read = T.model_validate_toml(open(sys.argv[1]).read())\n"
        "print(json.dumps([read.model_dump(mode='json'), read.model_dump_toml()]))",
        "tasks/add/task.toml",
    )
    [ours] = load_tasks(Path("tasks"))
    harbor_task(theirs[1])  # as Harbor writes it, with every default spelled out
    [again] = load_tasks(Path("tasks"), network=True)
    assert ours.limits == again.limits
    assert (ours.limits.memory_mb, ours.limits.disk_mb, ours.spec.verify.timeout_seconds) == (
        theirs[0]["environment"]["memory_mb"],
        theirs[0]["environment"]["storage_mb"],
        theirs[0]["verifier"]["timeout_sec"],
    )
    tables = {
        name: type(getattr(ours.settings, name)) for name in ("agent", "verifier", "environment", "solution")
    }
    for keys, table in [
        (theirs[0], settings.Settings),
        *((theirs[0][name], t) for name, t in tables.items()),
    ]:
        assert set(keys) <= {*table.model_fields, *settings.UNSUPPORTED}


@pytest.mark.parametrize(
    ("as_json", "as_text", "reward"),
    [(None, " 1\n", 1), ('{"reward": 0, "style": 1}', "1", 0), ('{"accuracy": 0.5}', None, 0.5)],
)
def test_rewards(as_json, as_text, reward):
    assert reward_in(as_json, as_text) == reward


@given(
    st.none() | st.sampled_from(['{"a": 1, "b": 1}', "{}", "[1]", "NaN"]) | st.text(), st.none() | st.text()
)
def test_a_reward_is_a_fraction_or_is_refused(as_json, as_text):
    try:
        assert 0 <= reward_in(as_json, as_text) <= 1
    except ValueError as error:
        assert "reward" in str(error)
