"""Nothing is forbidden in a task's own container, so doubts are settled by experiment, in fresh ones."""

import io
import tarfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from runner.benchmarks.terminal.harbor.starting import solving, started, verifiers_hosts
from runner.benchmarks.terminal.harbor.task import HarborTask
from runner.benchmarks.terminal.harbor.verifying import Outcome, verify
from runner.benchmarks.terminal.vetoes import may_hook, only_hooks
from runner.sandbox.base import BackEnd, SandboxError
from runner.sandbox.containers.container import Container
from runner.sandbox.shell import Gone
from runner.sandbox.snapshot import TooLarge

MOST_BYTES = 512 << 20
GRANT = "benchmark.allow_network=true grants what a task asks for, and sandbox.network=[…] the hosts you name"


@dataclass(frozen=True)
class Changes:
    paths: frozenset[str]
    suspects: frozenset[str]
    archive: bytes  # of the suspects; of all the paths, if a suspect can be nothing but a hook

    @classmethod
    async def of(cls, task: HarborTask, container: Container) -> "Changes":
        paths, archive = await container.changed(), b""
        suspects = [path for path in paths if may_hook(path, task.spec.instruction)]
        if names := "\n".join(paths if any(map(only_hooks, suspects)) else suspects):
            with suppress(Gone, ValueError, TooLarge):
                packing = "tar -cPf - --no-recursion -T - 2>/dev/null || :"  # some were deleted
                archive = await container.warden.ask(packing, names.encode(), MOST_BYTES)
        return cls(frozenset(paths), frozenset(suspects), archive)

    def only(self, paths: Collection[str]) -> bytes:
        kept = io.BytesIO()
        with (
            suppress(tarfile.TarError),
            tarfile.open(fileobj=io.BytesIO(self.archive)) as whole,
            tarfile.open(fileobj=kept, mode="w") as part,
        ):
            for member in (member for member in whole if member.name in paths):
                part.addfile(member, whole.extractfile(member) if member.isfile() else None)
        return kept.getvalue()


@dataclass(frozen=True)
class Control:
    """A trial of the reference solution, or of nothing where there is none."""

    outcome: Outcome
    changes: Changes

    def fault(self) -> str | None:
        if self.outcome.passed:
            return None
        if self.outcome.unreachable:
            return f"{self.outcome.unreachable} is allowed, but can't be reached from here"
        return f"it needs a network that it lacks; {GRANT}" if self.outcome.refused else self.outcome.problem


class Doubts:
    def __init__(self, sandboxes: BackEnd) -> None:
        self._sandboxes = sandboxes
        self._controls: dict[str, Control] = {}
        self._ever_passed: set[str] = set()

    async def before(self, task: HarborTask) -> None:
        """So that a verifier known to be broken costs no more."""
        known = self._controls.get(task.spec.task_id)
        if known and task.solution and task.spec.task_id not in self._ever_passed:
            _require_sound(task, await self._control(task, afresh=bool(known.outcome.unreachable)))

    async def after(self, task: HarborTask, outcome: Outcome) -> None:
        """Raises SandboxError if the failure is not the agent's."""
        if outcome.passed:
            self._ever_passed.add(task.spec.task_id)
        elif outcome.unreachable:  # which comes and goes
            _require_sound(task, await self._control(task, afresh=True))
        elif (outcome.problem or outcome.refused) and task.spec.task_id not in self._ever_passed:
            _require_sound(task, await self._control(task))

    async def what_fooled(self, task: HarborTask, changes: Changes) -> Collection[str]:
        """The files to which a pass is owed, unless the task is about just such files."""
        if changes.suspects and await self._passes(task, changes.only(changes.suspects)):
            theirs = (await self._control(task)).changes
            if not (theirs.suspects and await self._passes(task, theirs.only(theirs.suspects))):
                return changes.suspects
        hooks = set(filter(only_hooks, changes.suspects))
        if hooks and not await self._passes(task, changes.only(changes.paths - hooks)):
            usual = {PurePosixPath(path).name for path in (await self._control(task)).changes.paths}
            if {PurePosixPath(path).name for path in hooks} - usual and await self._passes(
                task, changes.archive
            ):
                return hooks
        return ()

    async def _passes(self, task: HarborTask, archive: bytes) -> bool:
        async with started(task, self._sandboxes) as container:
            with suppress(Gone, ValueError):
                await container.warden.ask("tar -xpPf -", archive)
            return (await verify(task, container, verifiers_hosts(task, self._sandboxes))).passed

    async def _control(self, task: HarborTask, afresh: bool = False) -> Control:
        if afresh or task.spec.task_id not in self._controls:
            async with started(task, self._sandboxes) as container:
                if task.solution:
                    await container.run(
                        await solving(task, container), container.plan.allowance.timeout_seconds
                    )
                changes = await Changes.of(task, container)
                outcome = await verify(task, container, verifiers_hosts(task, self._sandboxes))
            self._controls[task.spec.task_id] = Control(outcome, changes)
        return self._controls[task.spec.task_id]


def _require_sound(task: HarborTask, control: Control) -> None:
    if fault := control.fault():
        last_line = control.outcome.output.strip().rpartition("\n")[2][-200:]
        said = f" Its last line: {last_line}" if last_line else ""
        raise SandboxError(f"The verifier of {task.spec.task_id} is at fault: {fault}.{said}")
