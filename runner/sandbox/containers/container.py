"""One running container. Unless it is writable, it is like a bubblewrap sandbox, with its files in memory."""

import asyncio
import inspect
import io
import secrets
import shlex
import tarfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from runner.sandbox import jail, proxy
from runner.sandbox.base import CHECKS, WORKSPACE, Allowance, Ran, Sandbox, SandboxError
from runner.sandbox.containers import relay
from runner.sandbox.containers.client import KILLED, Client
from runner.sandbox.containers.engine import Built, Engine
from runner.sandbox.containers.gauge import Gauge
from runner.sandbox.containers.serving import serve_relay
from runner.sandbox.containers.warden import Warden
from runner.sandbox.shell import Gone, Output, Shell
from runner.sandbox.snapshot import Snapshot, TooLarge, left_alone, read_archive, write_archive

TICK_SECONDS = 0.1
ENTRY, ENTRY_SECONDS = "/dev/shm/.entry", 3
BASH = ("bash", "--norc", "-s")
HEADERS_BYTES = 256 << 20  # of an archive, beside its files


@dataclass(frozen=True)
class Plan:
    engine: Engine
    image: Built
    allowance: Allowance
    writable: bool
    user: str
    folder: str
    variables: Mapping[str, str]
    public_only: bool = False


class Container(Sandbox):
    def __init__(
        self, resources: AsyncExitStack, plan: Plan, flags: Sequence[str], with_python: Callable[[], Built]
    ) -> None:
        """`flags` are for any container; `with_python` gives an image for the relay, if this one won't do."""
        self.exceeded: str | None = None
        self.alive, self.cwd, self.plan = False, plan.folder, plan
        self.proxy = proxy.Proxy([])
        self.proxy.public_only = plan.public_only
        self._name = f"runner-{secrets.token_hex(8)}"
        self._resources, self._flags, self._with_python = resources, flags, with_python
        self._shell: Shell | None = None
        self._relayed = False

    async def start(self, flags: Sequence[str], folders: Mapping[str, Snapshot]) -> None:
        plan = self.plan
        self._client = self._run(self._name, [*flags, "--user=0", "--workdir=/"], plan.image, BASH)
        self.warden = Warden(self._client.control, self._client.output, apart=plan.writable)
        await self.warden.greet()
        size = partial(plan.engine.said, "container", "inspect", "--size", "--format={{.SizeRw}}", self._name)
        self._gauge = Gauge(self.warden, plan.allowance, size if plan.writable else None)
        if ignored := await self._gauge.ignored():
            raise SandboxError(f"{plan.engine.program} would ignore the limit on {', '.join(ignored)}")
        for folder, snapshot in folders.items():
            await self.put(snapshot, folder)
        await self.allow(plan.allowance.network)
        self.alive = True
        self._resources.callback(asyncio.create_task(self._watch()).cancel)
        if plan.writable:
            await self.warden.ask(f"mkdir -p {shlex.quote(plan.folder)}")
            await self._enter()

    async def ready(self) -> None:
        """Start the agent's shell, if it has none."""
        try:
            self._shell = self._shell or (await self._new_shell(self.plan.user, {}))[1]
        except Gone as error:
            raise SandboxError(f"The container's shell did not start: {error}") from None

    async def run(self, command: str, timeout: float) -> Ran:
        await self.ready()
        assert self._shell
        started, output, code, timed_out = time.perf_counter(), Output(), None, False
        try:
            async with asyncio.timeout(timeout + 10):
                code = await self._shell.run(command, timeout, self.warden, output)
            self.cwd, timed_out = self._shell.cwd, code is None
        except Gone:  # unlike a first process, the outer shell can be killed
            code = KILLED
            try:
                self._shell = (await self._new_shell(self.plan.user, {}))[1]
            except Gone:
                await self.stop()
        except TimeoutError:
            await self.stop()
        await self.look()
        return Ran(output.text(), code if self.alive else None, time.perf_counter() - started, timed_out)

    async def put(self, snapshot: Snapshot, folder: str) -> None:
        archive, place = io.BytesIO(), shlex.quote(folder)
        await asyncio.to_thread(write_archive, snapshot, archive)
        steps = [f"mkdir -p {place}", f"tar -xpf - -C {place}"]
        if not self.plan.writable:  # in an image of its own, a task's files join those that are there
            steps = [f"rm -rf {place}/{{*,.[!.]*,..?*}}", *steps, f"chown -hR {self.plan.user} {place}"]
        await self.warden.ask(" && ".join(steps), archive.getvalue())

    async def files(self, folder: str = WORKSPACE) -> Snapshot:
        most = (jail.CHECKS_MB if folder == CHECKS else self.plan.allowance.disk_mb) << 20
        try:
            packing = f"tar -cf - -C {shlex.quote(folder)} . || :"  # it complains of files that are changing
            archive = await self.warden.ask(packing, most_bytes=most + HEADERS_BYTES)
            return await asyncio.to_thread(read_archive, io.BytesIO(archive), most, special_too=True)
        except TooLarge:  # sparse files and hard links take little room until they are read
            self.exceeded, self.alive = self.exceeded or "disk", False
        except (Gone, ValueError, tarfile.TarError) as error:
            if not self.exceeded:
                raise SandboxError(f"The container's files can't be read: {error!r}") from None
        return {}

    async def verify(self, command: str, checks: Snapshot, timeout: float) -> tuple[Ran, bool]:
        ran = await self.execute(command, checks, timeout, self.plan.user, {})
        await self.stop()
        return ran, left_alone(checks, await self.files(CHECKS))

    async def execute(
        self, command: str, checks: Snapshot, timeout: float, user: str, variables: Mapping[str, str]
    ) -> Ran:
        """In a new shell, with the checks laid out. The code is KILLED if the agent has prevented that."""
        started, output, code = time.perf_counter(), Output(), None
        try:
            async with asyncio.timeout(timeout):
                with ExitStack() as meanwhile:
                    if self._shell:
                        with suppress(Gone):
                            await self._shell.dismiss(self.warden)
                        meanwhile.enter_context(self._shell.ignored())
                    await self.put(checks, CHECKS)
                    client, shell = await self._new_shell(user, variables)
                    await shell.become(command)
                    code = await client.exit_code(output)
        except (Gone, ValueError) as error:
            if not self._shell:  # no agent has been here
                raise SandboxError(f"The verifier could not be started: {error}") from None
            output.add(str(error).encode())
            code = KILLED
        except TimeoutError:
            pass
        await self.look()
        return Ran(output.text(), code, time.perf_counter() - started, code is None)

    async def allow(self, hosts: Sequence[str]) -> None:
        """From now on. The proxy is reached through a second container, which shares this one's loopback."""
        self.proxy.allow_list = hosts
        if not hosts or self._relayed:
            return
        network = await asyncio.to_thread(self.plan.engine.network_of, self._name)
        flags = [f"--network={network}", "--read-only", "--cap-drop=ALL", "--user=0", "--workdir=/"]
        program = ("python3", "-I", "-c", inspect.getsource(relay), str(proxy.PORT))

        async def relay_in(image: Built) -> None:
            client = self._run(f"{self._name}-{secrets.token_hex(2)}", flags, image, program)
            await serve_relay(self.proxy, client, self._resources)

        try:
            await relay_in(self.plan.image)
        except SandboxError:
            await relay_in(await asyncio.to_thread(self._with_python))
        self._relayed = True

    async def left_running(self) -> bool:
        return bool(set(await self.warden.parents()) - {1, *(self._shell.pids() if self._shell else ())})

    async def changed(self) -> list[str]:
        """The paths that differ from the image's, without the folders on the way to them."""
        lines = (await asyncio.to_thread(self.plan.engine.said, "diff", self._name)).split("\n")
        paths = {line[2:] for line in lines if line[1:3] == " /"}
        return sorted(paths - {path.rpartition("/")[0] for path in paths})

    async def stop(self) -> None:
        await self.look()
        await self._end()

    def network_attempts(self) -> list[str]:
        return self.proxy.attempts()

    async def look(self, thoroughly: bool = False) -> None:
        """Ends the container if it has broken a limit."""
        if not self.alive:
            return
        try:
            self.proxy.note_counters(await self.warden.text("show /proc/net/snmp /proc/net/snmp6"))
            exceeded = await self._gauge.broken(thoroughly)
        except (Gone, ValueError):
            self.alive, exceeded = False, "memory" if await self._client.was_killed() else None
        if exceeded:
            self.exceeded = self.exceeded or exceeded
            await self._end()

    async def _enter(self) -> None:
        """Start the image's entry point, and give it a moment to reach the command that it is handed."""
        if not (image := self.plan.image).entrypoint:
            return
        watching = ("bash", "-c", f'"$@" >/dev/null 2>&1; echo ended $? >{ENTRY}', "bash", *image.entrypoint)
        words = self._exec_words("--detach", image.user, image.folder, {})
        await asyncio.to_thread(
            self.plan.engine.said, *words, *watching, "sh", "-c", f"echo in >{ENTRY}; sleep infinity"
        )
        for _ in range(round(ENTRY_SECONDS / TICK_SECONDS)):
            await asyncio.sleep(TICK_SECONDS)
            if (said := (await self.warden.text(f"show {ENTRY}")).strip()) == "in":
                return
            if said:
                raise SandboxError(
                    f"The image's entry point {said.replace(' ', ' with code ')}. It is not process 1."
                )

    async def _watch(self) -> None:
        while self.alive:
            await asyncio.sleep(TICK_SECONDS)
            await self.look()

    async def _end(self) -> None:
        self.alive = False
        with suppress(Gone):
            await self.warden.kill([-1])

    def _run(self, name: str, flags: Sequence[str], image: Built, program: Sequence[str]) -> Client:
        words = ["run", f"--name={name}", *self._flags, *flags, f"--entrypoint={program[0]}", image.digest]
        return Client(self._resources, self.plan.engine, [*words, *program[1:]], name)

    def _exec_words(self, mode: str, user: str, folder: str, variables: Mapping[str, str]) -> list[str]:
        variables = {**(proxy.VARIABLES if self.proxy.allow_list else {}), **self.plan.variables, **variables}
        flags = [f"--env={name}={value}" for name, value in variables.items()]
        return ["exec", mode, f"--user={user}", f"--workdir={folder}", *flags, self._name]

    async def _new_shell(self, user: str, variables: Mapping[str, str]) -> tuple[Client, Shell]:
        words = self._exec_words("--interactive", user, self.plan.folder, variables)
        client = Client(self._resources, self.plan.engine, [*words, *BASH])
        await (shell := Shell(client.control, client.output, self.plan.folder)).greet()
        return client, shell
