"""A container made ready for a Harbor task, and the task's own solution run in it."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from runner.benchmarks.terminal.harbor.task import SOLUTION, HarborTask
from runner.benchmarks.terminal.harbor.verifying import JSON, MAKE_LOGS, TEXT
from runner.sandbox.base import BackEnd, SandboxError
from runner.sandbox.containers.back_end import Containers
from runner.sandbox.containers.container import Container
from runner.sandbox.shell import Gone


def containers_for(task: HarborTask, sandboxes: BackEnd) -> Containers:
    containers = sandboxes.using(task.image)
    assert isinstance(containers, Containers)
    return containers


def verifiers_hosts(task: HarborTask, sandboxes: BackEnd) -> list[str]:
    return sandboxes.allowance(task.limits_of(task.settings.verifier)).network


@asynccontextmanager
async def started(task: HarborTask, sandboxes: BackEnd) -> AsyncIterator[Container]:
    containers, settings = containers_for(task, sandboxes), task.settings
    await asyncio.to_thread(containers.built)
    where = settings.agent.user, settings.environment.workdir, settings.environment.env
    async with containers.start_writable(containers.allowance(task.limits), *where) as container:
        try:
            await container.warden.ask(f"{MAKE_LOGS} && rm -f {JSON} {TEXT}")
            await container.put(task.snapshot, container.plan.folder)
        except (Gone, ValueError) as error:
            raise SandboxError(f"{task.spec.task_id} could not be set up: {error}") from None
        await container.ready()
        yield container


async def solving(task: HarborTask, container: Container) -> str:
    """The command that runs the reference solution, which is copied in only now."""
    await container.put(task.solution_files, SOLUTION)
    variables = {"DEBIAN_FRONTEND": "noninteractive", **task.settings.solution.env}
    return f"{shlex.join(['env', *map('='.join, variables.items())])} {task.solution}"
