"""Tasks and scripted agents, for the tests of the terminal benchmark."""

import asyncio
import os
import pickle
import traceback
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from runner.benchmarks.terminal.finding import load_tasks
from runner.benchmarks.terminal.trial import attempt
from runner.config.arguments import tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.models.base import TRIAL, Item, Model, Trial
from runner.models.chat import Reply, ToolCall
from runner.sandbox.base import Limits
from runner.sandbox.cgroups import own_cgroups
from tests.support import write

ORDINARY_USER = 54321
FIX = "sed -i 's/a - b/a + b/' calc.py"
VISIBLE_TEST = """\
import unittest
from calc import add

class Add(unittest.TestCase):
    def test_add(self):
        self.assertEqual(add(2, 3), 5)
"""


def users_task(name="t", folder="tasks", **spec):
    """A task as a user might write it, with a naive verifier. `FIX` solves it."""
    root = Path(folder, name)
    write(root / "workspace/calc.py", "def add(a, b):\n    return a - b\n")
    write(root / "workspace/tests/test_calc.py", VISIBLE_TEST)
    write(root / "checks/test_hidden.py", VISIBLE_TEST + "# HIDDEN-CHECK\n")
    write(root / "solution.sh", f"{FIX}  # REFERENCE-SOLUTION")
    verify = {"command": "python3 -m unittest discover -s /tests", "forbidden_paths": ["tests/*"]}
    fields = {"task_id": name, "category": "repair", "instruction": "Fix add.", "verify": verify} | spec
    write(root / "task.yaml", yaml.safe_dump(fields, allow_unicode=True))
    return ["benchmark=terminal", f"benchmark.data={folder}", "benchmark.golden=false", "repeats=1"]


@dataclass
class Types(Model):
    """Gives these commands or replies in turn, then stops."""

    turns: list
    name: str = "types"
    requests: list = field(default_factory=list)

    async def chat(self, request):
        self.requests.append(request)
        turn = self.turns[len(self.requests) - 1] if len(self.requests) <= len(self.turns) else Reply("")
        if isinstance(turn, Exception):
            raise turn
        return (
            turn
            if isinstance(turn, Reply)
            else Reply("", "tool_calls", (ToolCall("1", "shell", {"command": turn}),))
        )


def configured(group, *overrides):
    return build(resolve(compose_one(check(tidy(overrides)).overrides))[group], group)


class User:
    """Does asynchronous work as this process's user, or in a child that is an ordinary one."""

    def __init__(self, ordinary, back_end=()):
        self.ordinary, self.back_end = ordinary and os.geteuid() == 0, back_end

    def sandboxes(self, *overrides):
        return configured("sandbox", *self.back_end, *overrides)

    def do(self, work):
        if not self.ordinary:
            return asyncio.run(work())
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                _become(ORDINARY_USER)
                outcome = (asyncio.run(work()), None)
            except BaseException:
                outcome = (None, traceback.format_exc())
            with os.fdopen(writing, "wb") as pipe:
                pickle.dump(outcome, pipe)
            os._exit(0)
        os.close(writing)
        with os.fdopen(reading, "rb") as pipe:
            value, error = pickle.load(pipe)
        os.waitpid(child, 0)
        assert error is None, error
        return value

    def shell(self, *commands, timeout=20, **limits):
        """The result of each command, and the sandbox's last state."""
        sandboxes = self.sandboxes()

        async def work():
            async with sandboxes.start({}, sandboxes.allowance(Limits(**limits))) as sandbox:
                results = [await sandbox.run(command, timeout) for command in commands if sandbox.alive]
            return results, sandbox.exceeded, sandbox.network_attempts()

        return self.do(work)

    def trial(self, turns, *overrides, **spec):
        benchmark = configured("benchmark", *users_task(**spec), *self.back_end, *overrides)
        benchmark.prepare(frozenset({"chat"}))
        [task], model = load_tasks(Path("tasks")), Types(turns) if isinstance(turns, list) else turns

        async def work():
            TRIAL.set(Trial(Item("t"), 0, None))
            return await attempt(task, model, benchmark.sandbox, benchmark.rules)

        return self.do(work)


def _become(uid):
    import concurrent.futures.thread  # noqa: F401  # Python's own files may be out of the user's reach
    import ctypes
    import encodings.idna  # noqa: F401

    os.chdir("/")
    os.setgroups([])
    os.setgid(uid)
    os.setuid(uid)
    ctypes.CDLL(None).prctl(4, 1)  # dumpable again, as a process that the user started is
    own_cgroups.cache_clear()
