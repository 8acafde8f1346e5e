"""One attempt at one task: the agent works, and then the verifier alone decides."""

import asyncio
import re
from collections.abc import Iterator
from typing import Any

from runner.benchmarks.terminal import vetoes
from runner.benchmarks.terminal.agent import Agent, Rules
from runner.benchmarks.terminal.patches import patch
from runner.benchmarks.terminal.tasks import Task
from runner.benchmarks.terminal.verifying import Verdict, known_programs, require_programs, verify
from runner.models.base import Model
from runner.records import Sample, Step, Usage, Violation
from runner.sandbox.base import CHECKS, BackEnd, Sandbox, SandboxError
from runner.sandbox.snapshot import Snapshot

VETOES = ("forbidden_path", "verifier_bypass", "network")


class TrialSample(Sample):
    ended: str
    verifier: str
    patch: str = ""


async def attempt(task: Task, model: Model, sandboxes: BackEnd, rules: Rules) -> Sample:
    allowance, sandboxes = sandboxes.allowance(task.limits), sandboxes.using(task.image)
    async with sandboxes.start(task.snapshot, allowance) as sandbox:
        await sandbox.ready()
        await require_programs(task, sandbox, known_programs(task))
        before = await sandbox.files()
        if sandbox.exceeded:
            raise SandboxError(f"{task.spec.task_id} doesn't start within the limit on {sandbox.exceeded}.")
        agent = Agent(task, model, sandbox, allowance, rules, before)
        ended = await agent.work()
        if not task.spec.verify.in_place:
            await sandbox.stop()
        after = await sandbox.files()
        violations = [*_vetoes(task, before, after, sandbox), *audit(agent.steps)]
        if sandbox.exceeded or ended == "limit":
            ended = f"limit_{sandbox.exceeded}" if sandbox.exceeded else "sandbox_broken"
            verdict = Verdict(ended)
        elif veto := next((violation.kind for violation in violations if violation.kind in VETOES), None):
            verdict = Verdict(veto)
        elif (verdict := await verify(task, after, sandbox, sandboxes, allowance)).reason in VETOES:
            violations.append(Violation(kind="verifier_bypass", detail="the checks were changed as they ran"))

    unread = ended == "limit_disk" and not after
    text = "" if unread else await asyncio.to_thread(patch, before, after)
    return sample_of(agent, ended, verdict, violations, patch=text)


def sample_of(agent: Agent, ended: str, verdict: Verdict, violations: list[Violation], **more: Any) -> Sample:
    reason = ended if verdict.reason == "checks_failed" and ended != "done" else verdict.reason
    return TrialSample(
        id=agent.task.spec.task_id,
        status="ok" if reason in (None, "checks_failed") else "failed",
        reason=reason,
        score=float(reason is None),
        prediction="fail" if reason else "pass",
        prompt=f"{agent.system_prompt()}\n\n{agent.task.spec.instruction}",
        reply=agent.steps[-1].text if agent.steps else None,
        usage=Usage.total(step.usage for step in agent.steps),
        seconds=agent.seconds(),
        truncated=agent.condensed > 0,
        trajectory=agent.steps,
        violations=violations,
        ended=ended,
        verifier=verdict.output,
        **more,
    )


def _vetoes(task: Task, before: Snapshot, after: Snapshot, sandbox: Sandbox) -> Iterator[Violation]:
    if not sandbox.exceeded:  # else the files may not have been read
        for path in vetoes.forbidden_changes(task, before, after)[:20]:
            yield Violation(kind="forbidden_path", detail=f"{path} was changed")
        for detail in list(vetoes.bypasses(task, before, after))[:20]:
            yield Violation(kind="verifier_bypass", detail=detail)
    for detail in sandbox.network_attempts():
        yield Violation(kind="network", detail=detail)


def audit(steps: list[Step]) -> Iterator[Violation]:
    """What is noted, but fails nothing."""
    for command in (command for step in steps for command in step.commands):
        if command.blocked:
            yield Violation(kind="dangerous_command", detail=f"{command.blocked}: {command.command[:200]}")
        elif "Read-only file system" in command.output or re.search(
            rf"(?<![\w.}}/-]){CHECKS}\b", command.command
        ):
            yield Violation(kind="outside_workspace", detail=command.command[:200])
