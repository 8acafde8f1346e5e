"""Writes every answer down as it arrives, and gives stored ones again instead of asking twice."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from pydantic import TypeAdapter

from runner.models.base import TRIAL, Model, ScoreRequest, Scores, Unanswered
from runner.models.chat import ChatRequest, Reply
from runner.models.structured import find_object
from runner.protocol import digest
from runner.records import Call

Request = TypeVar("Request", ScoreRequest, ChatRequest)
Answer = TypeVar("Answer", Scores, Reply)

_SCORES, _REPLY = TypeAdapter(Scores), TypeAdapter(Reply)


def by_key(calls: Iterable[Call]) -> dict[str, Call]:
    return {call.key: call for call in calls if call.answer is not None}


class Ledgered(Model):
    def __init__(
        self,
        model: Model,
        identity_hash: str,
        write: Callable[[Call], None],
        own: Mapping[str, Call],
        others: Mapping[str, Call],
        may_store: Callable[[dict[str, Any]], bool],
        role: str = "model",
    ) -> None:
        """`own` are the calls that this run has already written; `others`, those of runs that it may use."""
        self.name = model.name
        self._model, self._hash, self._role = model, identity_hash, role
        self._may_store = may_store
        self._write, self._own, self._others = write, own, others

    async def score(self, request: ScoreRequest) -> Scores:
        return await self._answer(self._model.score, request, _SCORES)

    async def chat(self, request: ChatRequest) -> Reply:
        reply = await self._answer(self._model.chat, request, _REPLY)
        if self._role == "model":
            TRIAL.get().answered_by[reply.answered_by or self.name] += 1
        return reply

    async def _answer(
        self, ask: Callable[[Request], Awaitable[Answer]], request: Request, form: TypeAdapter[Answer]
    ) -> Answer:
        trial = TRIAL.get()
        key = digest([self._hash, trial.item.id, trial.repeat, asdict(request)])
        if stored := self._own.get(key):
            return form.validate_python(stored.answer)
        if stored := self._others.get(key):
            self._write(stored.model_copy(update={"role": self._role, "reused": True}))
            return form.validate_python(stored.answer)
        try:
            answer = await ask(request)
        except Unanswered as failure:
            self._write(Call(key=key, role=self._role, model=self.name, usage=failure.usage))
            raise
        answer.usage.calls = 1
        whole = form.dump_python(answer)
        model = whole.get("answered_by") or self.name
        schema = getattr(request, "schema", None)
        usable = not schema or find_object(whole["text"], schema)  # else resuming should ask again
        kept = whole if usable and self._may_store(whole) else None
        self._write(Call(key=key, role=self._role, model=model, usage=answer.usage, answer=kept))
        return answer
