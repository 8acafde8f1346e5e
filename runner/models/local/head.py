"""The last projection: only where logits are read, and in float32.

Logits rounded to 16 bits tie so often that the order of the options would decide many answers.
"""

from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from runner.models.local import kernels

# How many weights are widened to float32 at a time; on a CPU, few enough to stay in its cache.
CPU_CHUNK, GPU_CHUNK = 1 << 20, 1 << 25


WANTED: ContextVar[list[int] | None] = ContextVar("wanted", default=None)  # until they are projected


class Head:
    """Takes over the output layer inside the model, so any scaling or capping after it still applies."""

    def __init__(self, model: PreTrainedModel) -> None:
        self._model = model
        self._layer = model.get_output_embeddings()
        self.in_float32 = type(self._layer) is nn.Linear
        if self.in_float32:
            # accelerate wraps `forward` to bring offloaded weights in; stay inside its wrapper.
            method = "_old_forward" if hasattr(self._layer, "_hf_hook") else "forward"
            setattr(self._layer, method, self._project)

    def logits(self, wanted: list[int], **inputs: Any) -> Tensor:
        """Run the model. `wanted` indexes the tokens of the flattened batch."""
        WANTED.set(wanted)
        try:
            logits: Tensor = self._model(**inputs, use_cache=False).logits.flatten(0, 1)
            # Still set if the model projected by a route of its own.
            return logits if WANTED.get() is None else logits[wanted].float()
        finally:
            WANTED.set(None)

    def _project(self, states: Tensor) -> Tensor:
        if (wanted := WANTED.get()) is not None:
            states = states.flatten(0, 1)[wanted][None]
            WANTED.set(None)
        weight, bias = self._layer.weight, self._layer.bias
        states = states.float()
        if not states.numel():
            return states.new_empty(*states.shape[:-1], len(weight))
        rows = (CPU_CHUNK if weight.device.type == "cpu" else GPU_CHUNK) // weight.shape[1]
        logits = torch.cat([kernels.linear(states, part.float()) for part in weight.split(rows)], dim=-1)
        return logits if bias is None else logits.add_(bias)
