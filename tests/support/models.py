"""Scripted models, written as a user would write one."""

import asyncio
import os
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random

from runner.models.base import TRIAL, Model, Scores
from runner.models.chat import Reply
from runner.records import Usage


class AlwaysA(Model):
    name = "always-a"

    async def score(self, request):
        return Scores([-1.0] + [-9.0] * (len(request.continuations) - 1))


@dataclass
class Fixed(Model):
    logprobs: list
    name: str = "fixed"

    async def score(self, request):
        return Scores([float(value) for value in self.logprobs])


class Crashes(AlwaysA):
    name = "crashes"

    async def score(self, request):
        if TRIAL.get().item.id.endswith("/5"):
            raise ZeroDivisionError("a bug in the model")
        return await super().score(request)


class Hangs(AlwaysA):
    name = "hangs"

    async def score(self, request):
        if TRIAL.get().item.id.endswith("/5"):
            Path("hanging").touch()
            await asyncio.sleep(120)
        return await super().score(request)


class Waits(AlwaysA):
    """Says that it has begun, and goes on once it is told to."""

    async def score(self, request):
        Path("begun").touch()
        while not Path("go").exists():
            await asyncio.sleep(0.05)
        return await super().score(request)


class DiesOnce(AlwaysA):
    async def score(self, request):
        if TRIAL.get().item.id.endswith("/5") and not Path("died").exists():
            Path("died").touch()
            os._exit(1)
        return await super().score(request)


class MustNotLoad(AlwaysA):
    def identity(self):
        raise AssertionError("the model was looked at")

    @asynccontextmanager
    async def loaded(self):
        raise AssertionError("the model was loaded")
        yield


@dataclass
class Knows(Model):
    """Right on a share of the items. One with a larger share knows all that one with a smaller does."""

    share: float
    name: str = "knows"
    luck: float = 0.0  # the share of its answers that it draws anew for each repeat
    forgot: str = ""  # a subject
    price: float | None = None
    says: str = ""

    def paid(self):
        return self.price is not None

    def highest_cost(self, request):
        return self.price

    async def chat(self, request):
        trial = TRIAL.get()
        lucky = Random(f"{self.name} {trial.item.id} {trial.repeat}")
        draw = lucky if lucky.random() < self.luck else Random(trial.item.id)
        right = draw.random() < self.share and trial.item.groups["subject"] != self.forgot
        letter = trial.reference if right else "AB"[trial.reference == "A"]
        return Reply(f"{self.says}\n答案：{letter}", usage=Usage(cost=self.price))


class Pinned(Knows):
    def pinned(self):
        return True


@dataclass
class Commands(Model):
    """An agent that runs these commands, whatever the task."""

    commands: list
    only_repeat: int | None = None
    name: str = "commands"

    async def chat(self, request):
        turn = sum(message.role == "assistant" for message in request.messages)
        if turn >= len(self.commands) or self.only_repeat not in (None, TRIAL.get().repeat):
            return Reply("")
        return Reply(f"```bash\n{self.commands[turn]}\n```")
