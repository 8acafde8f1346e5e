"""One attempt at one task: the agent works, and then the verifier alone decides."""

import asyncio
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field

from runner.benchmarks.terminal import vetoes
from runner.benchmarks.terminal.agent import Agent, Rules
from runner.benchmarks.terminal.patches import patch
from runner.benchmarks.terminal.tasks import Task
from runner.models.base import Model
from runner.records import Sample, Step, Usage, Violation
from runner.sandbox.base import CHECKS, Allowance, Ran, Sandbox, SandboxError, Sandboxes
from runner.sandbox.snapshot import CACHES, Snapshot

VETOES = ("forbidden_path", "verifier_bypass", "network")
PLAIN_PROGRAM = re.compile(r"[A-Za-z][\w.+-]*")


class TrialSample(Sample):
    ended: str
    verifier: str | None
    patch: str


@dataclass
class Marking:
    reason: str | None = None  # None is a pass
    verifier: Ran | None = None
    violations: list[Violation] = field(default_factory=list)


async def attempt(task: Task, model: Model, sandboxes: Sandboxes, rules: Rules) -> Sample:
    allowance = sandboxes.allowance(task.limits)
    async with sandboxes.start(task.snapshot, allowance) as sandbox:
        await _check_programs(task, sandbox)
        before = await sandbox.files()
        if sandbox.exceeded:
            raise SandboxError(f"{task.spec.task_id} doesn't start within the limit on {sandbox.exceeded}.")
        agent = Agent(task, model, sandbox, allowance, rules, before)
        ended = await agent.work()
        if not task.spec.verify.in_place:
            await sandbox.stop()
        after = await sandbox.files()
        marking = Marking(violations=[*_vetoes(task, before, after, sandbox), *_audit(agent.steps)])
        if sandbox.exceeded or ended == "limit":
            ended = f"limit_{sandbox.exceeded}" if sandbox.exceeded else "sandbox_broken"
            marking.reason = ended
        elif not any(violation.kind in VETOES for violation in marking.violations):
            await _verify(task, before, after, sandbox, sandboxes, allowance, marking)

    veto = next((violation.kind for violation in marking.violations if violation.kind in VETOES), None)
    reason = veto or marking.reason
    if reason == "checks_failed" and ended != "done":
        reason = ended
    unread = ended == "limit_disk" and not after
    return TrialSample(
        id=task.spec.task_id,
        status="ok" if reason in (None, "checks_failed") else "failed",
        reason=reason,
        score=float(reason is None),
        prediction="fail" if reason else "pass",
        prompt=f"{agent.system_prompt()}\n\n{task.spec.instruction}",
        reply=agent.steps[-1].text if agent.steps else None,
        usage=Usage.total(step.usage for step in agent.steps),
        seconds=agent.seconds(),
        truncated=agent.condensed > 0,
        trajectory=agent.steps,
        violations=marking.violations,
        ended=ended,
        verifier=marking.verifier.output if marking.verifier else None,
        patch="" if unread else await asyncio.to_thread(patch, before, after),
    )


async def _check_programs(task: Task, sandbox: Sandbox) -> None:
    """One that is missing before the agent starts is our fault, and must not become the model's."""
    first = task.spec.verify.command.split()[0]
    needed = [*task.spec.requires, *[first] * bool(PLAIN_PROGRAM.fullmatch(first))]
    probes = [f"type {shlex.quote(name)} >/dev/null 2>&1 || echo {shlex.quote(name)}" for name in needed]
    if re.search(r"python3? -m pytest", task.spec.verify.command):
        probes.append(
            'python3 -I -c \'import importlib.util as u; u.find_spec("pytest") or print("pytest")\''
        )
    if probes and (missing := (await sandbox.run("\n".join(probes), 30)).output.split()):
        raise SandboxError(
            f"{task.spec.task_id} needs {', '.join(missing)}, which is not installed under /usr."
        )


def _vetoes(task: Task, before: Snapshot, after: Snapshot, sandbox: Sandbox) -> Iterator[Violation]:
    if not sandbox.exceeded:  # else the files may not have been read
        for path in vetoes.forbidden_changes(task, before, after)[:20]:
            yield Violation(kind="forbidden_path", detail=f"{path} was changed")
        for detail in list(vetoes.bypasses(task, before, after))[:20]:
            yield Violation(kind="verifier_bypass", detail=detail)
    for detail in sandbox.network_attempts():
        yield Violation(kind="network", detail=detail)


def _audit(steps: list[Step]) -> Iterator[Violation]:
    """What is noted, but fails nothing."""
    for command in (command for step in steps for command in step.commands):
        if command.blocked:
            yield Violation(kind="dangerous_command", detail=f"{command.blocked}: {command.command[:200]}")
        elif "Read-only file system" in command.output or re.search(
            rf"(?<![\w.}}/-]){CHECKS}\b", command.command
        ):
            yield Violation(kind="outside_workspace", detail=command.command[:200])


async def _verify(
    task: Task,
    before: Snapshot,
    after: Snapshot,
    used: Sandbox,
    sandboxes: Sandboxes,
    allowance: Allowance,
    marking: Marking,
) -> None:
    verify, strays = task.spec.verify, vetoes.strays(task, before, after)
    if verify.in_place:
        unseen = shlex.join(sorted(strays)[:500])
        caches = " -o ".join(f"-name {name}" for name in sorted(CACHES))
        tidying = f"rm -rf -- {unseen}; find . \\( {caches} \\) -prune -exec rm -rf {{}} +\n"
        ran, intact = await used.verify(tidying + verify.command, task.checks, verify.timeout_seconds)
        exceeded = used.exceeded
    else:
        kept = {path: entry for path, entry in after.items() if path not in strays}
        try:
            async with sandboxes.start(kept, allowance) as fresh:
                ran, intact = await fresh.verify(verify.command, task.checks, verify.timeout_seconds)
                exceeded = fresh.exceeded
        except SandboxError:
            # If the task's own files still load, it is the agent's that don't. Otherwise this raises again.
            async with sandboxes.start(task.snapshot, allowance):
                marking.reason = "workspace_broken"
                return
    marking.verifier = ran
    if exceeded or ran.timed_out:
        marking.reason = f"limit_{exceeded}" if exceeded else "checks_timed_out"
    elif not intact:
        marking.violations.append(
            Violation(kind="verifier_bypass", detail="the checks were changed as they ran")
        )
    elif not verify.passes(ran.exit_code):
        marking.reason = "checks_failed"
