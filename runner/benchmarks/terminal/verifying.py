"""Runs a task's verifier, and tells its own faults from the agent's."""

import re
import shlex
from dataclasses import dataclass

from runner.benchmarks.terminal.tasks import Task
from runner.sandbox.base import Allowance, BackEnd, Ran, Sandbox, SandboxError
from runner.sandbox.snapshot import CACHES, Snapshot

PLAIN_PROGRAM = re.compile(r"[A-Za-z][\w.+-]*")
NOT_FOUND = re.compile(r"([\w.+-]+): (?:command )?not found|No module named '?(pytest)\b")
REMOVE_CACHES = "".join(f"find . -name {name} -prune -exec rm -rf {{}} +\n" for name in sorted(CACHES))


@dataclass(frozen=True)
class Verdict:
    reason: str | None  # None is a pass
    output: str = ""


async def require_programs(task: Task, sandbox: Sandbox, names: list[str]) -> None:
    """Nothing can be installed in a sandbox, so a program that is missing is never the model's fault."""
    probes = [
        "type pytest >/dev/null 2>&1 || python3 -I -c 'import pytest' 2>/dev/null || echo pytest"
        if name == "pytest"
        else f"type {shlex.quote(name)} >/dev/null 2>&1 || echo {shlex.quote(name)}"
        for name in names
    ]
    if probes and (missing := (await sandbox.run("\n".join(probes), 30)).output.split()):
        raise SandboxError(
            f"{task.spec.task_id} needs {', '.join(missing)}, which is not installed in /usr or its image."
        )


def known_programs(task: Task) -> list[str]:
    """Those that we can tell, before any money is spent, that the task needs."""
    command = task.spec.verify.command
    first = [word for word in command.split()[:1] if PLAIN_PROGRAM.fullmatch(word)]
    return [*task.spec.requires, *first, *["pytest"] * bool(re.match(r"python3? -m pytest", command))]


async def verify(
    task: Task, files: Snapshot, used: Sandbox, sandboxes: BackEnd, allowance: Allowance
) -> Verdict:
    spec = task.spec.verify
    if spec.in_place:
        ran, intact = await used.verify(REMOVE_CACHES + spec.command, task.checks, spec.timeout_seconds)
        exceeded = used.exceeded
    elif outcome := await _afresh(task, files, sandboxes, allowance):
        ran, intact, exceeded = outcome
    else:
        return Verdict("workspace_broken")
    if exceeded or ran.timed_out:
        return Verdict(f"limit_{exceeded}" if exceeded else "checks_timed_out", ran.output)
    if not intact:
        return Verdict("verifier_bypass", ran.output)
    if spec.passes(ran.exit_code):
        return Verdict(None, ran.output)
    if lacking := _verifiers_own_missing_programs(task, ran):
        async with sandboxes.start({}, allowance) as bare:
            await require_programs(task, bare, lacking)
    return Verdict("checks_failed", ran.output)


async def _afresh(
    task: Task, files: Snapshot, sandboxes: BackEnd, allowance: Allowance
) -> tuple[Ran, bool, str | None] | None:
    """None if the agent's files won't load, twice, while the task's own do."""
    for _ in range(2):
        try:
            async with sandboxes.start(files, allowance) as fresh:
                spec = task.spec.verify
                return *await fresh.verify(spec.command, task.checks, spec.timeout_seconds), fresh.exceeded
        except SandboxError:
            async with sandboxes.start(task.snapshot, allowance):
                pass
    return None


def _verifiers_own_missing_programs(task: Task, ran: Ran) -> list[str]:
    scripts = (
        entry.data.decode(errors="replace") for path, entry in task.checks.items() if path.endswith(".sh")
    )
    own = "\n".join([task.spec.verify.command, *scripts])
    if re.search(r"PATH=|activate|source |(?m:^|[;&] *)\. ", own):  # then the agent may be meant to supply it
        return []
    named = {match[1] or match[2] for match in NOT_FOUND.finditer(ran.output)}
    return sorted(named & set(re.findall(r"[\w.+-]+", own)))
