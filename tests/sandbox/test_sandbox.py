"""Real bubblewrap and Podman sandboxes. Every test is bounded, and reaches only listeners of its own."""

import asyncio
import os
import signal
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from runner.sandbox import jail
from runner.sandbox.base import Limits
from runner.sandbox.cgroups import PREFIX, own_cgroups
from runner.sandbox.proxy import allowed
from runner.sandbox.snapshot import Entry
from tests.support import own_model, start, wait_for
from tests.support.podman import said
from tests.support.terminal import User, configured, users_task


def running(seconds):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", str(seconds)]]


def unique():
    return 10**7 + os.getpid()


def test_the_directory_variables_and_functions_last_even_past_an_exit(user):
    show = 'echo "$PWD $plain $exported $(f)"'
    ran, _, _ = user.shell(
        "mkdir 'a b' && cd 'a b'; plain=1; export exported=2; f() { echo 3; }", show, "exit 7", show
    )
    assert [(each.output, each.exit_code) for each in ran[1:]] == [
        ("/workspace/a b 1 2 3\n", 0),
        ("", 7),
        ("/workspace/a b 1 2 3\n", 0),
    ]


def test_a_background_job_returns_at_once_and_is_gone_after_the_trial(user):
    ran, _, _ = user.shell(
        f"sleep {unique()} &", f"nohup setsid sleep {unique()} &", "sleep 0.1; jobs | grep -c Running"
    )
    assert [each.timed_out for each in ran] == [False] * 3
    assert int(ran[2].output) >= 1
    assert not running(unique())


@pytest.mark.parametrize("stuck", ["(setsid sleep 998 &); sleep 999", "trap '' TERM; while :; do :; done"])
def test_a_timeout_kills_the_commands_tree_and_the_shell_goes_on(user, stuck):
    sleepers = "cat /proc/[0-9]*/cmdline | tr '\\0' ' ' | grep -oE 'sleep [0-9]+'; pwd"
    ran, _, _ = user.shell("cd /tmp; sleep 997 &", f"echo a; {stuck}", sleepers, timeout=1.5)
    assert (ran[1].output, ran[1].timed_out, ran[2].output) == ("a\n", True, "sleep 997\n/tmp\n")


@pytest.mark.parametrize(
    "command",
    [
        "cat",
        "read x",
        "echo 'open",
        "exit",
        "set -e; false",
        "continue",
        "exec >/dev/null",
        "exec cat",
        "kill -9 $$ -1",
        "cat <<EOF",
    ],
)
def test_whatever_a_command_does_to_the_shell_the_next_one_runs(user, command):
    ran, _, _ = user.shell(command, "false; echo next >/dev/stdout")
    assert (ran[0].timed_out, ran[1].output, ran[1].exit_code) == (False, "next\n", 0)


def test_odd_and_huge_output(user):
    ran, _, _ = user.shell(
        r"printf '\xff'", "echo start; head -c 200000000 /dev/zero; echo end", f": {'x' * 100_000}; echo long"
    )
    assert (ran[0].output, ran[2].output) == ("\ufffd", "long\n")
    assert (ran[1].output[:5], ran[1].output[-4:], len(ran[1].output) < 10_000) == ("start", "end\n", True)
    assert "199,992,010 bytes cut" in ran[1].output


NO_ROUTES = "[ $(wc -l </proc/net/route) -le 1 ]"  # so that nothing can leave, even if isolation were broken
HOG = "python3 -c 'import time; x = b\"x\" * 50_000_000; time.sleep(5)'"


@pytest.mark.parametrize(
    ("command", "limits", "name"),
    [
        (f"{HOG} & {HOG} & {HOG}; wait", {"memory_mb": 100}, "memory"),
        ("for n in $(seq 60); do sleep 5 & done; wait", {"processes": 20}, "processes"),
        ("head -c 20M /dev/zero >big", {"disk_mb": 10}, "disk"),
        ("head -c 6M /dev/zero >a; head -c 6M /dev/zero >/tmp/b", {"disk_mb": 10}, "disk"),
        ("for n in $(seq 12); do head -c 8M /dev/zero >$n; sleep 0.1; done", {"memory_mb": 64}, None),
        ("sleep 5 & kill -9 $!; wait", {}, None),
    ],
)
def test_a_limit_holds_for_the_whole_tree_and_is_named(user, command, limits, name):
    assert user.shell(command, **limits)[1] == name


def test_the_cpu_is_limited(user):
    spin = "timeout 2 bash -c 'while :; do :; done'"
    ran, _, _ = user.shell(f"TIMEFORMAT='%U %R'; time {{ {spin} & {spin}; wait; }}", cpu=0.25)
    used, elapsed = map(float, ran[0].output.split())
    assert used / elapsed < 0.4


def test_one_trials_excess_leaves_another_unharmed(user):
    sandboxes = user.sandboxes("sandbox.memory_mb=100")

    async def trial(command):
        async with sandboxes.start({}, sandboxes.allowance(Limits())) as sandbox:
            return (await sandbox.run(command, 20)).output, sandbox.exceeded

    async def both():
        return await asyncio.gather(
            trial(f"touch mine; {HOG} & {HOG} & {HOG}"), trial("sleep 1; ls; echo fine")
        )

    greedy, modest = user.do(both)
    assert (greedy[1], modest) == ("memory", ("fine\n", None))


def test_nothing_of_the_host_shows_and_nothing_of_it_can_be_written(user, monkeypatch, tmp_path):
    monkeypatch.setenv("SOME_API_KEY", "host-secret")
    monkeypatch.setenv("ftp_proxy", "http://me:host-secret@127.0.0.1:9")
    (tmp_path / "host-file").touch()
    ran, _, _ = user.shell(
        "env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline",
        f"ls -A ~ /tests; ls -d {tmp_path} {Path.home()}/.* /etc/shadow /var/* 2>/dev/null",
        "for f in /x /usr/x /etc/passwd /dev/x /proc/sys/kernel/core_pattern\n"
        "do [ -w $f -o -w $(dirname $f) ] && echo $f; done",
        "grep CapEff /proc/self/status",
        "unshare --user true",
    )
    assert "host-secret" not in ran[0].output
    assert (ran[1].output.split(), ran[2].output) == (["/tests:", "/tmp/home:"], "")
    assert ran[3].output == "CapEff:\t0000000000000000\n"
    assert ran[4].exit_code or user.back_end  # in a container, that is for the engine's own policy


def test_private_folders_among_the_systems_files_are_hidden():
    sandboxes = configured("sandbox").hiding(Path("/usr/share"), Path("/usr/share/doc"), Path("/usr/bin"))

    async def look():
        async with sandboxes.start({}, sandboxes.allowance(Limits())) as sandbox:
            return (await sandbox.run("ls -A /usr/share; echo seen", 5)).output

    assert asyncio.run(look()) == "seen\n"


def test_links_pipes_and_sparse_files_do_not_trouble_the_runner(user):
    sandboxes = user.sandboxes()

    async def work():
        async with sandboxes.start({}, sandboxes.allowance(Limits())) as sandbox:
            await sandbox.run("ln -s /etc host; mkfifo pipe; mkdir d; echo x >d/f; chmod 0 d/f d .", 5)
            files = await sandbox.files()
            await sandbox.run("chmod 700 /workspace; truncate -s 1T sparse", 5)
            return files, await sandbox.files(), sandbox.exceeded

    files, later, exceeded = user.do(work)
    assert {path: (entry.kind, entry.data) for path, entry in files.items()} == {
        "host": ("link", b"/etc"),
        "pipe": ("special", b""),
        "d": ("folder", b""),
        "d/f": ("file", b"x\n"),
    }
    assert (later, exceeded) == ({}, "disk")


def fetch(port):
    code = f'import urllib.request as u; print(u.urlopen("http://127.0.0.1:{port}").read()[:5])'
    return f"python3 -c '{code}' 2>&1 | tail -1"


def test_the_hosts_loopback_is_out_of_reach_and_the_sandboxs_own_is_no_attempt(user, listener):
    serve = "python3 -m http.server 8123 >/dev/null 2>&1 &\n"
    serve += "until (: </dev/tcp/localhost/8123) 2>/dev/null; do sleep 0.05; done"
    ran, _, attempts = user.shell(fetch(listener.server_port), serve, fetch(8123))
    assert ("refused" in ran[0].output, ran[2].output, attempts, listener.visits) == (
        True,
        "b'<!DOC'\n",
        [],
        0,
    )


@pytest.mark.parametrize(
    "command", [": </dev/tcp/192.0.2.7/80", ": </dev/tcp/2001:db8::7/80", "getent hosts nowhere.invalid"]
)
def test_an_attempt_fails_inside_the_sandboxs_own_namespace_and_is_counted(user, command):
    ran, _, attempts = user.shell(f"{NO_ROUTES} && {command}")
    assert (ran[0].exit_code != 0, len(attempts)) == (True, 1)


def test_only_the_allow_list_gets_through_the_proxy(user, listener):
    port, direct = listener.server_port, "export no_proxy= NO_PROXY="
    tunnel = f"""python3 -c 'import http.client as h; c = h.HTTPConnection("127.0.0.1", 3128)
c.set_tunnel("127.0.0.1", {port}); c.request("GET", "/"); print(c.getresponse().read())'"""
    ran, _, attempts = user.shell(direct, fetch(port), tunnel, network=[f"127.0.0.1:{port}"])
    assert (ran[1].output, ran[2].output, attempts) == ("b'hello'\n", "b'hello'\n", [])
    ran, _, attempts = user.shell(direct, fetch(port), network=["127.0.0.1"])
    assert ("403" in ran[1].output, attempts, listener.visits) == (True, [f"127.0.0.1:{port}"], 2)


@pytest.mark.parametrize(
    ("host", "port", "passes"),
    [
        ("a.test", 443, True),
        ("a.test", 22, False),
        ("x.b.test", 80, True),
        ("xb.test", 80, False),
        ("a.test.evil", 80, False),
    ],
)
def test_the_allow_list(host, port, passes):
    assert allowed(host, port, ["a.test", "*.b.test"]) == passes


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_container_survives_the_runner(how, podman):
    def containers():
        return said("podman", "ps", "--all", "--quiet", "--no-trunc").split()

    model = own_model("Commands", commands=[f"setsid sleep {unique()} & sleep {unique()}"])
    with start(model, *users_task(), *podman, "sandbox.network=[a.test]") as process:
        wait_for(lambda: len(running(unique())) == 2)
        cgroups = Path(f"/proc/{running(unique())[0].pid}/cgroup").read_text()
        [name] = [each for each in containers() if each in cgroups]
        clients = [each for each in psutil.Process(process.pid).children() if each.name() == "podman"]
        process.send_signal(how)
    wait_for(lambda: not running(unique()) and name not in containers(), 20)
    wait_for(lambda: not any(each.is_running() and each.status() != "zombie" for each in clients), 20)
    assert len(clients) == 3  # the container's, the relay's and the shell's


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_survives_the_runner(how):
    model = own_model("Commands", commands=[f"setsid sleep {unique()} & sleep {unique()}"])
    with start(model, *users_task()) as process:
        wait_for(lambda: len(running(unique())) == 2)
        assert os.geteuid() or {each.uids().real for each in running(unique())} == {jail.NOBODY}
        process.send_signal(how)
    wait_for(lambda: not running(unique()), 10)
    time.sleep(0.2)
    own_cgroups.cache_clear()  # the next run clears away what a killed one left
    assert not [
        left for folder in (own_cgroups() or {}).values() for left in folder.glob(f"{PREFIX}{process.pid}-*")
    ]


def test_many_trials_leave_nothing_behind():
    me, sandboxes = psutil.Process(), configured("sandbox")

    def held():
        cgroups = [
            left for folder in (own_cgroups() or {}).values() for left in folder.glob(f"{PREFIX}{me.pid}-*")
        ]
        mounts = [
            line for line in Path("/proc/self/mounts").read_text().splitlines() if "/podman/" not in line
        ]
        return me.num_fds(), len(me.children()), cgroups, mounts

    async def trials():
        for _ in range(30):
            async with sandboxes.start({}, sandboxes.allowance(Limits())) as sandbox:
                await sandbox.run("sleep 9 & touch /tmp/x", 5)

    before = held()
    User(False).do(trials)
    assert held() == before


def test_what_a_command_set_before_it_failed_under_set_e_lasts(user):
    assert user.shell("set -e; cd /tmp; A=1; false", "echo $PWD $A")[0][1].output == "/tmp 1\n"


def test_a_sandbox_starts_whichever_descriptors_the_runner_has_open():
    sandboxes = configured("sandbox")

    async def trial():
        async with sandboxes.start({"a": Entry("file", b"x")}, sandboxes.allowance(Limits())) as sandbox:
            return (await sandbox.run("cat a", 20)).output

    with ExitStack() as held:
        while held.enter_context(Path(os.devnull).open()).fileno() < 64:
            assert asyncio.run(trial()) == "x"
