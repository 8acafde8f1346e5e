"""A transformers model behind the Model protocol. torch is imported only once it is needed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pydantic import PositiveInt
from pydantic.dataclasses import dataclass

from runner.environment import versions
from runner.errors import RunError, UsageError
from runner.models.base import Check, Model, ScoreRequest, Scores
from runner.models.chat import ChatRequest, Reply
from runner.models.local.batching import Batcher
from runner.models.local.checkpoint import Checkpoint, content_hash
from runner.models.local.importing import import_transformers
from runner.models.local.ranks import processes
from runner.protocol import digest
from runner.records import Usage

if TYPE_CHECKING:
    from runner.models.local.encoding import Encoder
    from runner.models.local.loading import Weights


@dataclass(kw_only=True)
class LocalModel(Model):
    name: str
    revision: str | None = None
    dtype: Literal["auto", "float32", "bfloat16", "float16"] = "auto"
    seed: int = 42
    device: str = "auto"
    device_map: Literal["auto", "balanced", "balanced_low_0", "sequential"] | None = None
    chat_template: bool = False
    thinking: bool = False
    max_tokens: PositiveInt | None = None
    context_length: PositiveInt | None = None
    token_budget: PositiveInt | None = None
    trust_remote_code: bool = False
    concurrency: PositiveInt = 4096  # the more requests at hand, the more prefixes they share

    def identity(self) -> dict[str, Any]:
        hashing = content_hash(self._checkpoint)  # goes on while torch is imported
        template = self._encoder.template
        return {
            "weights": hashing.result(),
            "dtype": self._weights.dtype,
            "chat_template": digest(template.text) if template else None,
            "context_length": self._encoder.context_length,
            "thinking": self.thinking,
            "max_tokens": self.max_tokens,
        }

    def settled(self) -> dict[str, Any]:
        from runner.models.local.loading import pick_device, pick_dtype

        return {"dtype": pick_dtype(self.dtype, pick_device(self.device)), "max_tokens": self.max_tokens}

    def pinned(self) -> bool:
        return True

    def reports_cost(self) -> bool:
        return False

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        import torch

        from runner.models.local.chatting import Chat
        from runner.models.local.team import team_for

        torch.manual_seed(self.seed)
        async with team_for(self._weights, self.token_budget) as team:
            self._engine = team.engine
            self._scoring, self._writing = Batcher(team.score), Batcher(team.generate)
            end_tokens = (self._engine.end_tokens | {self._encoder.tokenizer.eos_token_id}) - {None}
            self._chat = Chat(self._encoder, end_tokens, self.max_tokens, self.thinking)
            try:
                yield
            finally:
                del self._engine, self._scoring, self._writing
        # Weights are mapped from their files, so writing to those can change a loaded model.
        if self._checkpoint.changed():
            raise RunError(f"The files of {self.name} changed during the run. Run it on a copy.")

    def environment(self) -> dict[str, Any]:
        from runner.models.local.loading import device_name

        engine, model = self._engine, self._engine.model
        return {
            **versions("torch", "transformers", "tokenizers", "accelerate"),
            "device": str(model.device),
            "device_name": device_name(model.device),
            "dtype": str(model.dtype).removeprefix("torch."),
            "float32_logits": engine.head.in_float32 or self._weights.dtype == "float32",
            "attention": model.config._attn_implementation,
            "engine": engine.path.name,
            "engine_reason": engine.obstacle,
            "token_budget": engine.budget,
            "processes": processes(),
            "model_revision": self._checkpoint.commit,
        }

    async def score(self, request: ScoreRequest) -> Scores:
        encoded = self._encoder.queries(request)
        answers = await asyncio.gather(*map(self._scoring.submit, encoded.queries))
        return Scores(
            logprobs=[logprob for logprob, _ in answers],
            usage=Usage(input_tokens=len(encoded.queries[0].context)),
            seconds=sum(seconds for _, seconds in answers),
            tokens_cut=encoded.tokens_cut,
        )

    async def chat(self, request: ChatRequest) -> Reply:
        prompt, turn = self._chat.begin(request)
        return turn.reply(prompt, *await self._writing.submit(prompt))

    async def diagnose(self) -> list[Check]:
        def files() -> str:
            checkpoint = self._checkpoint
            return f"commit {checkpoint.commit}" if checkpoint.commit else "not needed: the model is a folder"

        def device() -> str:
            from runner.models.local.loading import device_name, pick_device

            return f"{pick_device(self.device)}: {device_name(pick_device(self.device))}"

        def dtype() -> str:
            from runner.models.local.loading import pick_device, try_dtype

            return try_dtype(self._weights.dtype, pick_device(self.device))

        def tokenizer() -> str:
            return f"loads; the context holds {self._encoder.context_length or 'any number of'} tokens"

        checks = []
        for layer, look in (("hub", files), ("device", device), ("dtype", dtype), ("tokenizer", tokenizer)):
            try:
                checks.append(Check(layer, look()))
            except UsageError as error:
                finding, _, cure = str(error).partition("\n" if "\n" in str(error) else ". ")
                return [*checks, Check(layer, finding, cure or "Check the model's files.")]
        return checks

    @cached_property
    def _checkpoint(self) -> Checkpoint:
        return Checkpoint.find(self.name, self.revision)

    @cached_property
    def _weights(self) -> "Weights":
        checkpoint = self._checkpoint
        import_transformers()

        from runner.models.local.loading import Weights, pick_device, pick_dtype

        device = pick_device(self.device)
        if processes() > 1 and (self.device_map or ":" in self.device):
            raise UsageError("Each of several processes takes a device of its own: leave out model.device…=.")
        dtype = pick_dtype(self.dtype, device)
        return Weights(
            checkpoint,
            dtype,
            self.device_map or (str(device) if processes() == 1 else device.type),
            self.trust_remote_code,
        )

    @cached_property
    def _encoder(self) -> "Encoder":
        checkpoint = self._weights.checkpoint

        from runner.models.local.architectures import context_length, rope_types
        from runner.models.local.encoding import Encoder
        from runner.models.local.loading import describe
        from runner.models.local.template import ChatTemplate

        config, tokenizer = describe(checkpoint, self.trust_remote_code)
        own = context_length(config)
        if own and (self.context_length or 0) > own and rope_types(config) == {"default"}:
            raise UsageError(f"model.context_length={self.context_length} is beyond {self.name}'s {own}.")
        template = ChatTemplate(tokenizer) if self.chat_template else None
        return Encoder(tokenizer, template, self.context_length or own)
