"""Models with known scores, for checking a benchmark's marking."""

from runner.errors import UsageError
from runner.models.base import TRIAL, Model, ScoreRequest, Scores
from runner.models.chat import ChatRequest, Reply

UNLIKELY = -1000.0


class Oracle(Model):
    name = "oracle"
    concurrency = 8

    def pinned(self) -> bool:
        return True

    async def score(self, request: ScoreRequest) -> Scores:
        right = _reference().strip()
        return Scores([0.0 if text.strip() == right else UNLIKELY for text in request.continuations])

    async def chat(self, request: ChatRequest) -> Reply:
        return Reply(_reference())


class Noop(Model):
    name = "noop"
    concurrency = 8

    def pinned(self) -> bool:
        return True

    async def chat(self, request: ChatRequest) -> Reply:
        return Reply("")


def _reference() -> str:
    trial = TRIAL.get()
    if trial.reference is None:
        raise UsageError(f"model=oracle needs reference answers, and {trial.item.id} has none.")
    return trial.reference
