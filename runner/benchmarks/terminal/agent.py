"""The agent loop: ask, run what the model says, show it what happened."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

from runner.benchmarks.terminal import prompts
from runner.benchmarks.terminal.fences import fenced_commands
from runner.benchmarks.terminal.guard import Guard
from runner.benchmarks.terminal.tasks import Task
from runner.models.base import TRIAL, Model, NoTools, TooLong
from runner.models.chat import ChatRequest, Message, Reply
from runner.models.thinking import without_thinking
from runner.records import Command, Step
from runner.sandbox.base import Allowance, Sandbox
from runner.sandbox.proxy import ANY_HOST
from runner.sandbox.snapshot import Snapshot, changed

BYTES_PER_TOKEN = 3
MOST_MALFORMED = 3  # in a row
LOOPING_AT = 4  # equal failing commands in a row
MOST_CALLS = 20  # in one reply
SMALLEST_SUMMARY = 400


@dataclass(frozen=True)
class Rules:
    max_steps: int
    max_tokens: int
    context_tokens: int
    command_seconds: float
    tools: bool
    guard: Guard


@dataclass
class Agent:
    SYSTEM: ClassVar[str] = prompts.SYSTEM

    task: Task
    model: Model
    sandbox: Sandbox
    allowance: Allowance
    rules: Rules
    initial: Snapshot
    steps: list[Step] = field(default_factory=list)
    condensed: int = 0

    def __post_init__(self) -> None:
        self._tools = self.rules.tools
        self._has_called, self._folder = False, self.sandbox.cwd
        self._history = [Message("user", self.task.spec.instruction)]

    async def work(self) -> str:
        """Why it ended."""
        while not (ending := self._ending()):
            try:
                reply = await self._ask()
            except TooLong:
                return "context"
            step = Step(text=reply.text, seconds=reply.seconds, usage=reply.usage)
            self.steps.append(step)
            if reply.stop in ("refusal", "filtered"):
                return reply.stop
            if not (answers := await self._act(reply, step)):
                return "done"
            # Calls that were cut short can't be answered, so they are left out of the history.
            said = Message("assistant", reply.text or "…") if reply.stop == "cut_off" else reply.as_message()
            self._history += [said, *answers]
            TRIAL.set(replace(TRIAL.get(), reference="Done."))
        return ending

    def seconds(self) -> float:
        """The model's and the commands' time. Waiting out a rate limit is not the model's doing."""
        return sum(step.seconds + sum(command.seconds for command in step.commands) for step in self.steps)

    def system_prompt(self) -> str:
        hosts, paths = self.allowance.network, self.task.forbidden
        return self.SYSTEM.format(
            folder=self._folder,
            how=prompts.BY_TOOL if self._tools else prompts.BY_TEXT,
            steps=self.rules.max_steps,
            seconds=self.rules.command_seconds,
            kept="" if self.task.spec.verify.in_place else prompts.ONLY_WORKSPACE,
            network=prompts.SOME_NETWORK.format(
                hosts=", ".join(hosts).replace(ANY_HOST, "any public host", hosts == [ANY_HOST])
            )
            if hosts
            else prompts.NO_NETWORK,
            paths=prompts.SOME_PATHS.format(paths=", ".join(paths)) if paths else prompts.NO_PATHS,
        )

    def _ending(self) -> str | None:
        steps = self.steps
        recent = [command for step in steps for command in step.commands][-LOOPING_AT:]
        endings = {
            "limit": not self.sandbox.alive,
            "time": self.seconds() >= self.allowance.timeout_seconds,
            "malformed": len(steps) >= MOST_MALFORMED
            and all(step.malformed for step in steps[-MOST_MALFORMED:]),
            "looping": len(recent) == LOOPING_AT
            and all(c.exit_code != 0 for c in recent)
            and len({(c.command, c.output) for c in recent}) == 1,
            "tokens": sum(s.usage.prompt_tokens() + s.usage.output_tokens for s in steps)
            >= self.rules.max_tokens,
            "steps": len(steps) >= self.rules.max_steps,
        }
        return next((name for name, reached in endings.items() if reached), None)

    async def _ask(self) -> Reply:
        room = self.rules.context_tokens * BYTES_PER_TOKEN
        too_long = len(self._history) > 1 and len(repr(self._history).encode()) > room
        while True:
            if too_long:
                room = min(room, sum(len(message.text) for message in self._history)) // 2
                if room < SMALLEST_SUMMARY or not self.steps:
                    raise TooLong
                await self._condense(room)
            system = Message("system", self.system_prompt())
            try:
                return await self.model.chat(
                    ChatRequest((system, *self._history), (prompts.SHELL,) * self._tools)
                )
            except TooLong:
                too_long = True
            except NoTools:
                self._tools, too_long = False, False

    async def _changed(self) -> list[str]:
        return changed(self.initial, await self.sandbox.files())

    async def _condense(self, room: int) -> None:
        """A new conversation, since some providers refuse one whose earlier turns were edited."""
        files = await self._changed()
        self._history = [
            Message("user", prompts.condensed(self.task.spec.instruction, self.steps, files, room))
        ]
        self.condensed += 1

    async def _act(self, reply: Reply, step: Step) -> list[Message]:
        """What to tell the model; nothing, if it has finished."""
        if reply.stop == "cut_off":
            step.malformed = True
            return [Message("user", prompts.CUT_OFF)]
        answers = []
        for number, call in enumerate(reply.tool_calls):
            command = (call.arguments or {}).get("command")
            valid = call.name == prompts.SHELL.name and isinstance(command, str) and number < MOST_CALLS
            answers.append(
                Message(
                    "tool",
                    await self._run(str(command), step) if valid else prompts.MALFORMED,
                    tool_call_id=call.id,
                )
            )
        if answers:
            step.malformed, self._has_called = not step.commands, self._has_called or bool(step.commands)
            return answers
        # From a model that calls tools, a block in a closing message is an illustration.
        said = "" if self._has_called else without_thinking(reply.text)
        if commands := fenced_commands(said)[:MOST_CALLS]:
            return [Message("user", "\n\n".join([await self._run(command, step) for command in commands]))]
        if "```" in said and len(self.steps) > 1:
            step.malformed = True
            return [Message("user", prompts.NO_BLOCK)]
        if self._tools and len(self.steps) == 1 and reply.text.strip():
            self._tools = False  # it may not know how to call one
            return [Message("user", prompts.NOTHING_RUN)]
        return []

    async def _run(self, command: str, step: Step) -> str:
        step.commands.append(record := await self._carry_out(command))
        return record.output

    async def _carry_out(self, command: str) -> Command:
        if danger := self.rules.guard.danger(command, self.sandbox.cwd):
            return Command(command=command, output=prompts.BLOCKED.format(danger=danger), blocked=danger)
        return await self._in_the_shell(command, self.rules.command_seconds)

    async def _in_the_shell(self, command: str, seconds: float) -> Command:
        timeout = max(0.01, min(seconds, self.allowance.timeout_seconds - self.seconds()))
        ran = await self.sandbox.run(command, timeout)
        shown = prompts.observation(ran, timeout)
        return Command(command=command, output=shown, exit_code=ran.exit_code, seconds=ran.seconds)
