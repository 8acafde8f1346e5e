"""Models with known scores, for checking a benchmark's marking."""

from runner.errors import UsageError
from runner.models.base import TRIAL, Model, ScoreRequest, Scores

UNLIKELY = -1000.0


class Oracle(Model):
    name = "oracle"

    async def score(self, request: ScoreRequest) -> Scores:
        right = _reference().strip()
        return Scores([0.0 if text.strip() == right else UNLIKELY for text in request.continuations])


def _reference() -> str:
    trial = TRIAL.get()
    if trial.reference is None:
        raise UsageError(f"model=oracle needs reference answers, and {trial.item.id} has none.")
    return trial.reference
