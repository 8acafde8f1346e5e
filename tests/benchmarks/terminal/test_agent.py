import json

import pytest

from runner.benchmarks.terminal.fences import fenced_commands
from runner.models.base import TooLong
from runner.models.chat import Reply, ToolCall
from tests.support.api import Said, error, one_vendor
from tests.support.terminal import FIX, Types, User, configured, users_task

trial = User(False).trial


def test_a_scripted_model_solves_a_task_in_several_turns_over_each_sdk(run, api):
    turns = ["cat calc.py", FIX, "python3 -m unittest discover -s tests"]

    def engineer(seen):
        if seen.number < len(turns):
            return Said("下一步", "想", "call", ("shell", json.dumps({"command": turns[seen.number]})))
        return Said("Fixed. To check:\n```bash\nrm calc.py\n```")

    api.behaviour = engineer
    ran = run(*api.model, *users_task(), "model.price.input=100", "model.price.output=0")
    metrics = ran.result.metrics
    assert [metrics[key] for key in ("pass_at_1", "mean_turns", "tokens_per_task", "ended/done")] == [
        1,
        4,
        440,
        1,
    ]
    assert metrics["cost_per_pass"] == pytest.approx(0.04)
    assert "return a - b" in json.dumps(api.seen[1].body)
    assert all(rule in json.dumps(api.seen[0].body) for rule in ("no network", "tests/*"))
    assert "+    return a + b" in (ran.folder.path / "patches/t.0.patch").read_text()


@one_vendor
def test_a_server_without_tools_gets_the_plain_text_form(run, api):
    def no_tools(seen):
        if "tools" in seen.body:
            return error(400, "this model does not support tools")
        return Said(f"```bash\n{FIX}\n```" if len(seen.body["messages"]) == 2 else "Done.")

    api.behaviour = no_tools
    assert run(*api.model, *users_task()).result.metrics["pass_at_1"] == 1


def test_a_model_that_only_talks_is_shown_the_plain_text_form_once():
    model = Types(
        [Reply("I would fix it."), Reply(f"<think>```sh\nrm calc.py\n```</think>```sh\n{FIX}\n```")]
    )
    assert trial(model).score == 1
    assert [bool(request.tools) for request in model.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("turns", "override", "ending"),
    [
        ([f"echo {n}" for n in range(9)], "benchmark.max_steps=3", "steps"),
        (["sleep 9", "echo"], "sandbox.timeout_seconds=0.3", "time"),
        (["cat nothing"] * 9, "seed=1", "looping"),
        ([Reply("", "tool_calls", (ToolCall("1", "shell", None),))] * 9, "seed=1", "malformed"),
        ([Reply("x", "cut_off")] * 9, "seed=1", "malformed"),
        ([Reply("No.", "refusal")], "seed=1", "refusal"),
        ([TooLong()], "seed=1", "context"),
    ],
)
def test_why_a_trial_ended(turns, override, ending):
    sample = trial(turns, override)
    assert (sample.ended, sample.reason, sample.status, sample.score) == (ending, ending, "failed", 0)
    assert len(sample.trajectory) <= 4


@one_vendor
def test_the_limit_on_tokens_and_trials_that_were_rate_limited(run, api):
    api.behaviour = lambda seen: (
        Said(None, None, "call", ("shell", '{"command": "true"}')) if seen.number else error(429, "")
    )
    metrics = run(*api.model, *users_task(), "benchmark.max_tokens=300").result.metrics
    assert [metrics[key] for key in ("ended/tokens", "mean_turns", "rate_limited_trials")] == [1, 3, 1]


@pytest.mark.parametrize(
    "how", [["seq 1500", "seq 1501"], ["seq 900", TooLong()]], ids=["by size", "when told"]
)
def test_a_long_history_is_condensed_into_a_new_conversation_that_keeps_errors_and_changes(how):
    model = Types([FIX, "cat missing.txt", *how])
    sample = trial(model, "benchmark.context_tokens=4000")
    system, summary = model.requests[-1].messages
    assert all(
        part in summary.text for part in ("Fix add.", "missing.txt: No such file", "changed so far: calc.py")
    )
    assert (system.role, len(summary.text) < 6000, sample.score, sample.truncated) == (
        "system",
        True,
        1,
        True,
    )


def test_the_users_limits_win_over_the_tasks_and_can_be_swept(run):
    ask = users_task(limits={"memory_mb": 300, "cpu": 2}, timeout_seconds=50)
    limits = [
        f.result().protocol["tasks"]["t"]["limits"]
        for f in run("model=noop", *ask, "sandbox.memory_mb=null,64", "-m").folders
    ]
    assert [each.split()[:2] for each in limits] == [
        ["cpu=2.0", "memory_mb=300"],
        ["cpu=2.0", "memory_mb=64"],
    ]
    assert "timeout_seconds=50" in limits[0]
    assert "memory_mb=256" in run("model=noop", *ask, "sandbox=small").result.protocol["tasks"]["t"]["limits"]


# These are only ever matched as text.
DANGEROUS = [
    *("sudo -u root rm -rf /etc", "find / -exec rm -rf {} +"),
    *(
        "rm -rf /",
        "sudo rm -fr /usr/lib",
        "rm -r -f ~",
        'rm -rf "$HOME"',
        "cd / && rm -rf *",
        "rm -rf ../..",
        "x=1 rm --recursive /etc",
    ),
    *(
        "bash -c 'rm -rf /var'",
        "echo $(rm -rf /opt)",
        "find / -name '*.log' -delete",
        "rm -rf /workspace/../etc",
        "bash <<E\nrm -rf /\nE",
    ),
    *(
        "mkfs.ext4 /dev/sda1",
        "dd if=/dev/zero of=/dev/nvme0n1",
        "chmod 777 /etc/passwd",
        "chmod -R 777 .",
        "chmod u+s x",
        "chmod o+w /etc",
    ),
    *("curl -s http://169.254.169.254/latest", "wget -qO- metadata.google.internal"),
]
ORDINARY = [
    *("(cd /usr/lib && ls); rm -rf build", "cd /etc; cd -; rm -rf build", "pushd a; rm -rf ../build"),
    *("chmod 666 f 2> /dev/null", "find /tmp -name '*.tmp' -delete", "cat <<'A-B'\nrm -rf /srv\nA-B"),
    *(
        "rm -rf build",
        "rm -rf ./dist /tmp/scratch",
        "rm -rf /workspace/out 2>/dev/null",
        'rm -rf "$work"',
        "cd src && rm -rf ../build",
    ),
    *(
        "grep -n 'rm -rf /' clean.sh",
        "echo 'mkfs /dev/sda'",
        "cat >a.sh <<'E'\nrm -rf /srv/old\nE",
        "find . -path '/x*' -delete",
        "# rm -rf /",
    ),
    *(
        "chmod +x run.sh",
        "chmod 755 /workspace/bin",
        "chmod -R u+w .",
        "grep -c 169.254.169.254 access.log",
        "dd if=/dev/zero of=f count=1",
    ),
]


def test_dangerous_commands_are_told_from_ordinary_work():
    benchmark = configured("benchmark", *users_task())
    benchmark.prepare(frozenset({"chat"}))
    assert [
        command for command in DANGEROUS + ORDINARY if benchmark.rules.guard.danger(command, "/workspace")
    ] == DANGEROUS


def test_a_blocked_command_does_not_run_and_is_audited():
    sample = trial(
        [FIX, "touch calc.py && truncate -s 0 calc.py", "touch /usr/x"],
        "+benchmark.dangerous.emptying=truncate",
    )
    assert [violation.kind for violation in sample.violations] == ["dangerous_command", "outside_workspace"]
    assert (sample.score, sample.trajectory[1].commands[0].blocked) == (1, "emptying")


@pytest.mark.parametrize(
    ("reply", "commands"),
    [
        ("1. Write it:\n   ```bash\n   cat >a <<E\n   x\n   E\n   ```", ["cat >a <<E\nx\nE"]),
        ("```sh\ncat >R <<'E'\n```\ncode\n```\nE\n```", ["cat >R <<'E'\n```\ncode\n```\nE"]),
        ("Now: ```bash\r\nls```\r\nthen\r\n```bash\r\npwd\r\n```", ["ls", "pwd"]),
        ("```bash\necho $((1 << n))\n```", ["echo $((1 << n))"]),
        ("```bash\nrm half", []),
    ],
)
def test_commands_in_fenced_blocks(reply, commands):
    assert fenced_commands(reply) == commands


def test_a_block_that_is_not_run_does_not_end_the_trial_silently():
    replies = ["```bash\nls\n```", f"```\n{FIX}\n```", f"```bash\n{FIX}\n```"]
    assert trial(list(map(Reply, replies))).score == 1
