"""Matrix products, by the fastest exact route for the device.

On a CPU, torch sends float32 products to MKL. oneDNN, which ships inside torch, does them at least as exactly
and, on AMD processors, about twice as fast.
"""

import os

import torch
from torch import Tensor
from torch.nn import functional

HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in (
    "AVX2",
    "AVX512",
)
HAS_BFLOAT16 = HAS_ONEDNN and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def bound_caches() -> None:
    """oneDNN keeps a kernel for each shape that it has seen, and attention brings new ones all the time."""
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "128")


def uses_onednn(tensor: Tensor) -> bool:
    return HAS_ONEDNN and tensor.device.type == "cpu"


def has_fast_products(tensor: Tensor) -> bool:
    """Whether `product` takes this."""
    return uses_onednn(tensor) and (
        tensor.dtype == torch.float32 or (tensor.dtype == torch.bfloat16 and HAS_BFLOAT16)
    )


def product(inputs: Tensor, weight: Tensor, bias: Tensor | None, activation: str = "none") -> Tensor:
    outputs: Tensor = torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, activation, [], "")
    return outputs


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if uses_onednn(inputs) and inputs.dtype == torch.float32:
        return product(inputs, weight, bias)
    return functional.linear(inputs, weight, bias)
