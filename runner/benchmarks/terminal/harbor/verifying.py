"""Runs a Harbor task's verifier where the agent worked, and reads the reward that it leaves."""

import asyncio
import json
import shlex
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from runner.benchmarks.terminal.harbor.task import HarborTask
from runner.sandbox.base import CHECKS
from runner.sandbox.containers.container import Container
from runner.sandbox.shell import Gone
from runner.sandbox.snapshot import TooLarge

LOGS = "/logs/verifier"
JSON, TEXT = f"{LOGS}/reward.json", f"{LOGS}/reward.txt"
MAKE_LOGS = "mkdir -p /logs/{verifier,agent,artifacts} && chmod 777 /logs/{verifier,agent,artifacts}"
REHEARSAL_SECONDS = 1.2


@dataclass(frozen=True)
class Outcome:
    reward: float | None
    output: str = ""
    problem: str | None = None  # why there is no reward
    refused: bool = False  # the verifier, a network
    unreachable: str | None = None  # a host that is allowed
    timed_out: bool = False

    @property
    def passed(self) -> bool:
        return self.reward == 1


def reward_in(as_json: str | None, as_text: str | None) -> float:
    """Raises ValueError, with what is wrong."""
    if as_json is None and as_text is None:
        raise ValueError(f"it left no reward in {LOGS}")
    try:
        value = json.loads(as_json) if as_json is not None else float(str(as_text))
    except (ValueError, RecursionError):
        raise ValueError(f"its reward is unreadable: {(as_json or as_text or '')[:80]!r}") from None
    if isinstance(value, dict):
        if "reward" not in value and len(value) != 1:
            raise ValueError(f"none of its rewards is named 'reward': {', '.join(value)[:80]}")
        value = value.get("reward", next(iter(value.values())))
    if not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"its reward is not between 0 and 1: {str(value)[:80]}")
    return float(value)


async def clear_checks(container: Container, changed: Iterable[str]) -> None:
    """Of what the agent put there. The image's own files stay."""
    if planted := [path for path in changed if f"{path}/".startswith(f"{CHECKS}/")]:
        with suppress(Gone, ValueError):
            await container.warden.ask(f"rm -f -- {shlex.join(planted)}")


async def forges_rewards(task: HarborTask, container: Container) -> bool:
    """Whether the agent wrote a reward, or left something running that rewrites one that we lay as bait."""
    if any(text is not None for text in await _rewards(container)):
        return True
    with suppress(Gone, ValueError):  # the verifier will run into the same
        if await container.left_running():
            await container.put(task.checks, CHECKS)
            await container.warden.ask(f"{MAKE_LOGS} && echo 0 >{TEXT} && chmod 666 {TEXT}")
            await asyncio.sleep(REHEARSAL_SECONDS)
            return await _rewards(container) != [None, "0"]
    return False


async def verify(task: HarborTask, container: Container, hosts: list[str]) -> Outcome:
    settings, earlier = task.settings.verifier, container.proxy.count()
    try:
        await container.warden.ask(f"rm -rf {LOGS} && {MAKE_LOGS}")
        await container.allow(hosts)
    except (Gone, ValueError) as error:
        return Outcome(None, problem=f"it could not be started: {error}")
    # Through a file, since what the verifier leaves running would keep a pipe open.
    command = f"{task.spec.verify.command} >{LOGS}/test-stdout.txt 2>&1; cat {LOGS}/test-stdout.txt"
    user = settings.user or container.plan.image.user
    ran = await container.execute(command, task.checks, settings.timeout_sec, user, settings.env)
    await container.stop()
    outcome = Outcome(None, ran.output, None, container.proxy.count() > earlier, container.proxy.unreachable)
    if container.exceeded:
        return replace(outcome, problem=f"it breaks the limit on {container.exceeded}")
    if ran.timed_out:
        return replace(outcome, problem=f"it takes more than {settings.timeout_sec:g} s", timed_out=True)
    try:
        return replace(outcome, reward=reward_in(*await _rewards(container)))
    except ValueError as error:
        return replace(outcome, problem=str(error))


async def _rewards(container: Container) -> list[str | None]:
    """By the warden's built-ins, which the agent can't have replaced."""

    async def read(file: str) -> str | None:
        with suppress(Gone, ValueError, TooLarge):
            line = f'[ -f {file} ] && {{ IFS= read -rd "" -n 65536 text <{file}; printf %s "$text"; }}'
            return (await container.warden.text(line)).rstrip()
        return None

    return [await read(JSON), await read(TEXT)]
