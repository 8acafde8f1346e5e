"""Scripted models, written as a user would write one."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from runner.models.base import TRIAL, Model, Scores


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


class MustNotLoad(AlwaysA):
    def identity(self):
        raise AssertionError("the model was looked at")

    @asynccontextmanager
    async def loaded(self):
        raise AssertionError("the model was loaded")
        yield
