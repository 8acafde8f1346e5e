"""Lays a model's weights out once for oneDNN, and fuses the steps that it can do together."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers.activations import SiLUActivation

from runner.models.local.kernels import has_fast_products, product
from runner.models.local.memory import return_freed_memory

_onednn = torch.ops.mkldnn  # its operators are looked up on use: a build for a Mac has none
GATED_PARTS = {"gate_proj", "up_proj", "down_proj", "act_fn"}


class PackedLinear(nn.Module):
    def __init__(self, layer: nn.Linear, rows: int) -> None:
        super().__init__()
        self.weight = _onednn._reorder_linear_weight(layer.weight.detach(), rows)
        self.bias = layer.bias

    def forward(self, inputs: Tensor, activation: str = "none") -> Tensor:
        return product(inputs, self.weight, self.bias, activation)


class GatedMLP(nn.Module):
    """down(silu(gate(x)) * up(x)), with the middle steps done inside the products."""

    def __init__(self, gate: PackedLinear, up: PackedLinear, down: PackedLinear) -> None:
        super().__init__()
        self.gate, self.up, self.down = gate, up, down

    def forward(self, inputs: Tensor) -> Tensor:
        gate = self.gate(inputs, "swish")
        gated = _onednn._linear_pointwise.binary(inputs, gate, self.up.weight, self.up.bias, "mul")
        return self.down.forward(gated)


def pack(model: PreTrainedModel, rows: int) -> None:
    """For passes of about `rows` tokens. Layers that oneDNN can't run here are left as they are."""
    if has_fast_products(next(model.parameters())):
        _pack(model.base_model, rows)
        for parameter in model.parameters():
            parameter.data = parameter.data.clone()  # lets go of the mapped file, which holds them all
        return_freed_memory()


def _pack(module: nn.Module, rows: int) -> None:
    for name in [name for name, _ in module.named_children()]:
        child = module.get_submodule(name)
        if type(child) is nn.Linear and has_fast_products(child.weight):
            setattr(module, name, PackedLinear(child, rows))
            continue
        _pack(child, rows)
        return_freed_memory()  # that of the unpacked weights, or the model would take twice its size
        parts = dict(child.named_children())
        if parts.keys() == GATED_PARTS and isinstance(parts["act_fn"], nn.SiLU | SiLUActivation):
            gate, up, down = parts["gate_proj"], parts["up_proj"], parts["down_proj"]
            if (
                isinstance(gate, PackedLinear)
                and isinstance(up, PackedLinear)
                and isinstance(down, PackedLinear)
            ):
                setattr(module, name, GatedMLP(gate, up, down))
