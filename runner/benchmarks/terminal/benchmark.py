"""The terminal benchmark: can a model finish real work in a shell?"""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

import pydantic
from pydantic import ConfigDict, PositiveFloat, PositiveInt

from runner.benchmarks.base import Benchmark, Findings, Names
from runner.benchmarks.data import SHIPPED, own_data
from runner.benchmarks.terminal import prompts
from runner.benchmarks.terminal.agent import Rules
from runner.benchmarks.terminal.atif import trajectory_files
from runner.benchmarks.terminal.finding import load_tasks
from runner.benchmarks.terminal.guard import Guard
from runner.benchmarks.terminal.harbor.task import HarborTask
from runner.benchmarks.terminal.harbor.trial import HarborTrials
from runner.benchmarks.terminal.redaction import redact
from runner.benchmarks.terminal.review import review
from runner.benchmarks.terminal.tasks import Task
from runner.benchmarks.terminal.trial import attempt
from runner.errors import UsageError, suggest
from runner.models.base import Item, Model, Unanswered
from runner.protocol import digest, seeded_rank
from runner.records import Cell, Design, Result, Rollup, Sample, metric_key
from runner.sandbox.base import BackEnd, SandboxError

TOOLS = ("bash", "python3", "ls", "sed", "grep", "make", "git")  # ls stands for coreutils
GOLDEN = "golden"


@dataclass(frozen=True, kw_only=True)
class TaskItem(Item):
    task: Task


@pydantic.dataclasses.dataclass(
    kw_only=True, config=ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)
)
class Terminal(Benchmark):
    name: str = "terminal"
    data: str | None = None
    tasks: Names | None = None
    categories: Names | None = None
    golden: bool = True
    allow_network: bool = False
    default_repeats: PositiveInt = 3
    max_steps: PositiveInt = 30
    max_tokens: PositiveInt = 1_000_000
    context_tokens: int = pydantic.Field(24_000, ge=500)
    command_seconds: PositiveFloat = 60
    tools: Literal["auto", "text"] = "auto"
    sandbox: BackEnd
    seed: int = 42
    limit: PositiveInt | None = None
    dangerous: dict[str, str] = field(default_factory=dict)

    def prepare(self, abilities: frozenset[str]) -> None:
        limits = (self.max_steps, self.max_tokens, self.context_tokens, self.command_seconds)
        self.rules = Rules(*limits, tools=self.tools == "auto", guard=Guard(self.dangerous))
        self._folder = own_data(self.data, self.name) or SHIPPED / "tasks"
        self.sandbox = self.sandbox.hiding(self._folder, SHIPPED)
        self._all = load_tasks(self._folder, self.allow_network)
        self._tasks = self._chosen(self._all)
        # Where every task brings its image, the usual one is not needed, and the golden tasks have none.
        self._usual = not all(task.image for task in self._tasks)
        self._harbor = HarborTrials(self.sandbox, self.rules)
        for task in self._tasks:
            self.sandbox.using(task.image)
        if (check := self.sandbox.using(None if self._usual else self._tasks[0].image).diagnose()).cure:
            raise UsageError(
                f"There is no sandbox, and commands never run on the host: {check.finding}.\n{check.cure}"
            )
        self._slots = asyncio.Semaphore(self.sandbox.concurrency)
        shuffled = sorted(self._tasks, key=lambda task: seeded_rank(self.seed, f"order/{task.spec.task_id}"))
        golden = load_tasks(SHIPPED / GOLDEN) if self.golden and self._usual else []
        self._items = [*(_item(task, f"{GOLDEN}/") for task in golden), *map(_item, shuffled)]

    def needs(self) -> frozenset[str]:
        return frozenset({"chat"})

    def items(self) -> Sequence[TaskItem]:
        return self._items

    async def run(self, item: TaskItem, model: Model) -> Sample:
        async with self._slots:
            try:
                if isinstance(item.task, HarborTask):
                    sample = await self._harbor.attempt(item.task, model)
                else:
                    sample = await attempt(item.task, model, self.sandbox, self.rules)
            except SandboxError as error:
                raise Unanswered(str(error)) from None
        fields = sample.model_dump()
        patch = fields.pop("patch")  # redacted already, in a way that lets it apply
        return Sample.model_validate(redact(fields) | {"id": item.id, "patch": patch})

    def may_store(self, answer: dict[str, Any]) -> bool:
        return bool(redact(answer) == answer)

    def protocol(self) -> dict[str, Any]:
        tasks = {
            task.spec.task_id: {
                "data": task.hash(),
                "limits": " ".join(
                    f"{k}={v}" for k, v in asdict(self.sandbox.allowance(task.limits)).items()
                ),
                **self._setting(task),
            }
            for task in self._tasks
        }
        version = self._folder / "VERSION"
        return {
            "task_set_version": version.read_text(encoding="utf-8").strip() if version.is_file() else None,
            "data": digest([task["data"] for task in tasks.values()]),
            **{
                key: getattr(self, key)
                for key in ("max_steps", "max_tokens", "context_tokens", "command_seconds")
            },
            "tool_calls": self.tools,
            "prompt": digest([prompts.TEXTS, asdict(prompts.SHELL)]),
            "dangerous": digest(self.dangerous),
            "programs": self._programs,
            "tasks": tasks,
        }

    def environment(self) -> dict[str, Any]:
        return self.sandbox.environment()

    def design(self) -> Design:
        everything = _by_category(self._all)
        cells = {
            category: Cell(
                items=[task.spec.task_id for task in tasks],
                stratum=category,
                source=digest([task.question_hash() for task in everything[category]]),
            )
            for category, tasks in _by_category(self._tasks).items()
        }
        rollups = {
            "pass_at_1": Rollup(
                weights={name: len(cell.items) / len(self._tasks) for name, cell in cells.items()}
            )
        }
        rollups |= {metric_key("category", name): Rollup(weights={name: 1.0}) for name in cells}
        return Design(cells=cells, rollups=rollups, headlines=["pass_at_1"])

    def texts(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        return {task.spec.task_id: (task.spec.instruction, ()) for task in self._tasks}

    def review(self, samples: Sequence[Sample], result: Result) -> Findings:
        findings = review(samples, result)
        findings.files |= trajectory_files(
            samples, result, {i.id: i.task.spec.instruction for i in self._items}
        )
        findings.warnings += self._harbor.warnings(self._tasks, samples)
        return findings

    def _setting(self, task: Task) -> dict[str, str]:
        """What a task's limits don't say of where it runs."""
        image = self.sandbox.using(task.image).image_digest()
        return ({"image": image} if image else {}) | (
            self._harbor.protocol(task) if isinstance(task, HarborTask) else {}
        )

    @cached_property
    def _programs(self) -> dict[str, str | None]:
        """The versions that the agent finds, to their second figure."""
        if not self._usual:
            return {}
        names = sorted(
            {*TOOLS, *(name for task in self._tasks if not task.image for name in task.spec.requires)}
        )

        async def ask() -> list[str]:
            async with self.sandbox.start({}, self.sandbox.usual_allowance()) as sandbox:
                return [(await sandbox.run(f"{name} --version", 10)).output for name in names]

        versions = (re.search(r"\d+\.\d+", output) for output in asyncio.run(ask()))
        return {name: version and version[0] for name, version in zip(names, versions, strict=True)}

    def _chosen(self, tasks: list[Task]) -> list[Task]:
        for key, field_name in (("tasks", "task_id"), ("categories", "category")):
            known = {getattr(task.spec, field_name) for task in tasks}
            for name in set(wanted := getattr(self, key) or known) - known:
                raise UsageError(f"benchmark.{key}: there is no '{name}'. {suggest(name, known)}")
            tasks = [task for task in tasks if getattr(task.spec, field_name) in wanted]
        drawn = {
            task.spec.task_id
            for group in _by_category(tasks).values()
            for task in sorted(group, key=lambda task: seeded_rank(self.seed, task.spec.task_id))[
                : self.limit
            ]
        }
        return [task for task in tasks if task.spec.task_id in drawn]


def as_reply(script: str) -> str:
    """A reply that runs the script, in a block that no backticks in it can close."""
    fence = "`" * (3 + max(map(len, re.findall("`+", script)), default=0))
    return f"{fence}bash\n(\n{script.strip()}\n)\n{fence}"


def _item(task: Task, prefix: str = "") -> TaskItem:
    groups = {
        key: value for key in ("category", "difficulty", "language") if (value := getattr(task.spec, key))
    }
    return TaskItem(prefix + task.spec.task_id, task.solution and as_reply(task.solution), groups, task=task)


def _by_category(tasks: Sequence[Task]) -> dict[str, list[Task]]:
    ordered = sorted(tasks, key=lambda task: task.spec.category)
    return {category: list(group) for category, group in groupby(ordered, lambda task: task.spec.category)}
