"""The Docker and Podman back end."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Self

from pydantic import Field

from runner.errors import UsageError
from runner.models.base import Check
from runner.sandbox import jail
from runner.sandbox.base import CHECKS, IMAGE_NAME, WORKSPACE, Allowance, BackEnd, Image, SandboxError
from runner.sandbox.containers.container import Container, Plan
from runner.sandbox.containers.engine import Built, Engine, engine
from runner.sandbox.containers.gauge import ceilings
from runner.sandbox.proxy import VARIABLES as PROXY_VARIABLES
from runner.sandbox.shell import Gone
from runner.sandbox.snapshot import Snapshot

AGENT = "1000:1000"
START_SECONDS = 300
LIMITS_CURE = (
    "Without root, limits need cgroup v2 with the cpu, memory and pids controllers delegated to you. "
    "Otherwise run the engine as root, or use sandbox=default."
)


class Containers(BackEnd):
    engine: str
    image: str = Field(pattern=IMAGE_NAME)
    own_image: Image | None = None

    def using(self, image: Image | None) -> Self:
        return self.model_copy(update={"own_image": image})

    def image_digest(self) -> str:
        return self.built().digest

    def built(self) -> Built:
        return self._engine.fetch(self.own_image or Image(self.image))

    @asynccontextmanager
    async def start(self, snapshot: Snapshot, allowance: Allowance) -> AsyncIterator[Container]:
        flags = ["--read-only", "--cap-drop=ALL", "--security-opt=no-new-privileges"]
        flags += [f"--cap-add={name}" for name in ("KILL", "CHOWN", "FOWNER", "DAC_OVERRIDE")]  # the warden's
        flags += ["--read-only-tmpfs=false", "--image-volume=ignore"] * self._engine.is_podman
        for path, megabytes in {WORKSPACE: allowance.disk_mb, "/tmp": allowance.disk_mb}.items():
            flags.append(f"--tmpfs={path}:exec,size={megabytes}m,mode=1777")
        flags += [f"--tmpfs={CHECKS}:exec,size={jail.CHECKS_MB}m", f"--shm-size={allowance.disk_mb}m"]
        variables = {name: value for name, value in jail.VARIABLES.items() if name != "PATH"}
        plan = Plan(self._engine, self.built(), allowance, False, AGENT, WORKSPACE, variables)
        async with self._running(
            plan, flags, {CHECKS: {}, variables["HOME"]: {}, WORKSPACE: snapshot}
        ) as container:
            yield container

    @asynccontextmanager
    async def start_writable(
        self, allowance: Allowance, user: str | None, folder: str | None, variables: Mapping[str, str]
    ) -> AsyncIterator[Container]:
        """As the image was made to run: writable, as its own user, with its entry point."""
        image = self.built()
        plan = Plan(
            self._engine,
            image,
            allowance,
            True,
            user or image.user,
            folder or image.folder,
            variables,
            self.network is None,
        )
        flags = ["--shm-size=64m", *(f"--env={name}={value}" for name, value in variables.items())]
        # What is written to a volume escapes the disk's limit, and the list of changes.
        if self._engine.is_podman:
            flags.append("--image-volume=ignore")
        elif image.has_volumes:
            raise UsageError(
                f"An image with a VOLUME is not supported under Docker ({image.digest}). Use Podman."
            )
        async with self._running(plan, flags, {}) as container:
            yield container

    def diagnose(self) -> Check:
        async def attempt() -> None:
            async with self.start({}, self.usual_allowance()) as container:
                await container.ready()

        if not self._engine.version:
            return Check("sandbox", f"{self.engine} is not installed", f"Install {self.engine}.")
        try:
            self._engine.said("info")
            asyncio.run(attempt())
        except UsageError as error:
            return Check(
                "sandbox", str(error), "Mend or fetch it. sandbox.image= is for tasks that bring none."
            )
        except SandboxError as error:
            usual = f"Check that `{self.engine} run` works, and that the image has bash, tar and coreutils."
            return Check("sandbox", str(error), LIMITS_CURE if "would ignore" in str(error) else usual)
        return Check("sandbox", f"{self._engine.version}, with limits by cgroups")

    def environment(self) -> dict[str, Any]:
        return {"container_engine": self._engine.version, "limits_by": "cgroups"}

    @property
    def _engine(self) -> Engine:
        return engine(self.engine)

    @asynccontextmanager
    async def _running(
        self, plan: Plan, flags: Sequence[str], folders: Mapping[str, Snapshot]
    ) -> AsyncIterator[Container]:
        async with AsyncExitStack() as resources:
            container = Container(resources, plan, self._common_flags(), lambda: self.using(None).built())
            try:
                async with asyncio.timeout(START_SECONDS):
                    await container.start([*self._limits(plan), *self._isolation(), *flags], folders)
            except (OSError, Gone, ValueError) as error:
                raise SandboxError(f"The container did not start: {str(error) or repr(error)}") from None
            yield container
            await container.stop()

    def _common_flags(self) -> list[str]:
        flags = [
            "--rm",
            "--interactive",
            "--pull=never",
            "--log-driver=none",
            "--no-healthcheck",
        ]
        flags += ["--log-level=error", "--http-proxy=false"] * self._engine.is_podman
        return (
            flags
            + ["--cgroups=no-conmon", "--cgroup-parent=.", "--ulimit=host"] * self._engine.may_nest_cgroups
        )

    def _limits(self, plan: Plan) -> list[str]:
        most = ceilings(plan.allowance, plan.writable)
        return [
            *(f"--{flag}={most['memory']}" for flag in ("memory", "memory-swap")),
            f"--pids-limit={most['processes']}",
            "--cpu-period=100000",
            f"--cpu-quota={most['cpu']}",
        ]

    def _isolation(self) -> list[str]:
        flags = ["--network=none", "--hostname=sandbox", "--add-host=sandbox:127.0.0.1"]
        if self._engine.is_podman:  # which refuses --dns without a network
            return [*flags, f"--volume={jail.RESOLVER}:/etc/resolv.conf:ro"]
        # Docker hands every container the user's proxies, passwords and all.
        inherited = (*PROXY_VARIABLES, "ftp_proxy", "FTP_PROXY", "all_proxy", "ALL_PROXY")
        return [*flags, f"--dns={jail.NO_NAME_SERVER}", *(f"--env={name}=" for name in inherited)]
