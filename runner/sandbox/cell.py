"""One running bubblewrap sandbox. Its files live in memory, and vanish with it."""

import asyncio
import fcntl
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from runner.sandbox import jail, linux, proxy
from runner.sandbox.base import CHECKS, WORKSPACE, Allowance, Ran, Sandbox, SandboxError
from runner.sandbox.cgroups import Cgroup
from runner.sandbox.processes import Processes
from runner.sandbox.shell import OUTPUT, Gone, Output, Shell, ready
from runner.sandbox.snapshot import Snapshot, TooLarge, left_alone, read_folder, write_archive
from runner.sandbox.watchdog import TICK_SECONDS, Watchdog

SPARE_PROCESSES = 16  # past the limit, so that the watchdog sees it crossed
# The proxy's socket has to be made inside, and is handed out to us.
LISTEN = (
    "import socket as s; listener = s.create_server(('127.0.0.1', {port})); "
    "s.send_fds(s.socket(fileno={channel}), [b'.'], [listener.fileno()])"
)


class Cell(Sandbox):
    def __init__(self, resources: ExitStack, allowance: Allowance) -> None:
        self.exceeded: str | None = None
        self.alive, self.cwd = False, WORKSPACE
        self._resources, self._allowance = resources, allowance
        self._proxy = proxy.Proxy(allowance.network)
        self._shell: Shell | None = None

    async def start(self, hidden: list[Path], cgroups: dict[str, Path] | None, snapshot: Snapshot) -> None:
        allowance, resources = self._allowance, self._resources
        if cgroup := Cgroup(cgroups) if cgroups else None:
            resources.callback(cgroup.remove)
            cgroup.create(allowance)
            cgroup.allow_memory((allowance.memory_mb + allowance.disk_mb) << 20)  # until the files are in
        self._parcel = self._clear_of_the_shell(self._own(linux.memory_file()))
        channel, their_channel = map(resources.enter_context, socket.socketpair())
        their_end = self._clear_of_the_shell(their_channel.fileno())
        shell, pid = await self._spawn(hidden, cgroup, their_end)
        self._init = self._own(linux.process_handle(pid))
        self.alive = True
        resources.callback(self._kill)

        await shell.greet()
        setup = f"ulimit -u {allowance.processes + SPARE_PROCESSES}"
        if allowance.network:
            setup += f" && python3 -I -c {shlex.quote(LISTEN.format(port=proxy.PORT, channel=their_end))}"
        ran = await shell.as_outer(
            f"{setup} && exec {their_end}>&- && {await self._pack(snapshot, WORKSPACE)}"
        )
        if ran.exit_code:
            raise SandboxError(f"The sandbox could not be set up: {ran.output.strip()[-300:]}")
        if allowance.network:
            listener = socket.socket(fileno=socket.recv_fds(channel, 1, 1)[1][0])
            resources.callback((await asyncio.start_server(self._proxy.accept, sock=listener)).close)
            resources.callback(self._proxy.close)

        # Opened before the agent runs. The files stay readable through these after the sandbox is dead.
        paths = (*jail.WRITABLE, CHECKS, "/proc")
        self._folders = {
            path: self._own(os.open(f"/proc/{pid}/root{path}", os.O_DIRECTORY)) for path in paths
        }
        self._counters = [
            self._own(os.open(file, os.O_RDONLY)) for file in Path(f"/proc/{pid}/net").glob("snmp*")
        ]
        self._processes = Processes(self._folders["/proc"])
        self._watchdog = Watchdog(
            allowance, self._processes, [self._folders[p] for p in jail.WRITABLE], cgroup
        )
        resources.callback(asyncio.create_task(self._watch()).cancel)

    async def run(self, command: str, timeout: float) -> Ran:
        assert self._shell
        started, output, code, timed_out = time.perf_counter(), Output(), None, False
        try:
            # The shell's own timeout comes first, unless the agent has wedged the first process too.
            async with asyncio.timeout(timeout + 10):
                code = await self._shell.run(command, timeout, self._processes, output)
            timed_out = code is None
        except (Gone, TimeoutError):
            await self.stop()
        self._look()
        self.cwd = self._shell.cwd
        return Ran(output.text(), None if self.exceeded else code, time.perf_counter() - started, timed_out)

    async def files(self, folder: str = WORKSPACE) -> Snapshot:
        megabytes = jail.CHECKS_MB if folder == CHECKS else self._allowance.disk_mb
        try:
            return await asyncio.to_thread(read_folder, self._folders[folder], megabytes << 20)
        except TooLarge:  # sparse files and hard links take little room until they are read
            self.exceeded = self.exceeded or "disk"
            return {}

    async def verify(self, command: str, checks: Snapshot, timeout: float) -> tuple[Ran, bool]:
        assert self._shell
        started, output, code, laid = time.perf_counter(), Output(), None, False
        with suppress(Gone, TimeoutError):
            async with asyncio.timeout(timeout):
                await self._shell.dismiss(self._processes)
                laying = f"find {CHECKS} -mindepth 1 -delete && {await self._pack(checks, CHECKS)}"
                if laid := not (await self._shell.as_outer(laying)).exit_code:
                    await self._shell.become(command)
                    await self._shell.read_to_the_end(output)
                    code = await self._ended()
        await self.stop()
        intact = laid and left_alone(checks, await self.files(CHECKS))
        return Ran(output.text(), code, time.perf_counter() - started, code is None), intact

    async def stop(self) -> None:
        self._look()
        self._kill(wait=False)
        await self._ended()

    def network_attempts(self) -> list[str]:
        return self._proxy.attempts()

    async def _spawn(self, hidden: list[Path], cgroup: Cgroup | None, channel: int) -> tuple[Shell, int]:
        with ExitStack() as theirs:

            def pipe(inward: bool) -> tuple[int, int]:
                ends = os.pipe()
                ours, other = reversed(ends) if inward else ends
                os.fchmod(other, 0o666)  # so that /dev/stdout can be opened by the sandbox's user
                theirs.callback(os.close, other)
                return self._own(ours), other

            control, output, info = (pipe(inward) for inward in (True, False, False))
            files: dict[str, int] = {}
            for path, text in jail.OWN_FILES.items():
                theirs.callback(os.close, files.setdefault(path, linux.memory_file()))
                os.pwrite(files[path], text.encode(), 0)
            bwrap, entrances = shutil.which("bwrap") or "bwrap", cgroup.entrances() if cgroup else []
            # From the event loop's thread, since the sandbox dies with the thread that starts it.
            self._process = subprocess.Popen(
                jail.command(bwrap, self._allowance, hidden, files, info[1], entrances),
                stdin=control[1],
                stdout=output[1],
                stderr=output[1],
                pass_fds=[*files.values(), info[1], self._parcel, channel],
                env={"PATH": jail.VARIABLES["PATH"]},
                cwd="/",
                start_new_session=True,
            )
        self._resources.callback(self._process.wait)
        self._resources.callback(self._process.kill)
        self._shell = Shell(control[0], output[0])
        said = b""
        while not said.rstrip().endswith(b"}"):
            await ready(info[0])
            if not (data := os.read(info[0], 4096)):
                await self._shell.read_to_the_end(last_words := Output())
                raise Gone(last_words.text().strip())
            said += data
        return self._shell, int(json.loads(said)["child-pid"])

    async def _pack(self, snapshot: Snapshot, folder: str) -> str:
        """The line that unpacks it, inside."""

        def write() -> None:
            with open(self._parcel, "wb", closefd=False) as parcel:
                parcel.seek(0)
                parcel.truncate()
                write_archive(snapshot, parcel)

        await asyncio.to_thread(write)
        return (
            f"tar -xpf /dev/fd/{self._parcel} -C {folder} && : >/dev/fd/{self._parcel}" if snapshot else ":"
        )

    async def _ended(self) -> int:
        if self._process.poll() is None:
            await ready(self._own(linux.process_handle(self._process.pid)))
        return self._process.wait()

    async def _watch(self) -> None:
        while self.alive:
            await asyncio.sleep(TICK_SECONDS)
            self._look()

    def _look(self) -> None:
        if not self.alive:
            return
        self._proxy.note_counters(b"".join(os.pread(file, 1 << 14, 0) for file in self._counters).decode())
        if exceeded := self._watchdog.look():
            self.exceeded = exceeded
            self._kill(wait=False)

    def _kill(self, wait: bool = True) -> None:
        """The kernel ends every process of the sandbox with its first."""
        self.alive = False
        with suppress(ProcessLookupError):
            linux.send_signal(self._init, signal.SIGKILL)
        if wait:
            self._process.wait()

    def _clear_of_the_shell(self, descriptor: int) -> int:
        """A copy whose number is not the one that the shell uses inside."""
        return self._own(fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, OUTPUT + 1))

    def _own(self, descriptor: int) -> int:
        self._resources.callback(os.close, descriptor)
        return descriptor
