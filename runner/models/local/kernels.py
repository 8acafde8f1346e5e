"""Matrix products and attention, by the fastest exact route for the device.

On a CPU, torch sends float32 products to MKL and has a slow attention kernel. oneDNN, which ships inside
torch, does both at least as exactly and, on AMD processors, about twice as fast.
"""

import os

import torch
from torch import Tensor
from torch.nn import functional

HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() in (
    "AVX2",
    "AVX512",
)


def bound_caches() -> None:
    """oneDNN keeps a kernel for each shape that it has seen, and attention brings new ones all the time."""
    for variable in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(variable, "128")


def uses_onednn(tensor: Tensor) -> bool:
    return HAS_ONEDNN and tensor.device.type == "cpu"


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if uses_onednn(inputs) and inputs.dtype == torch.float32:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")
        return product
    return functional.linear(inputs, weight, bias)


def attend(query: Tensor, keys: Tensor, values: Tensor, hidden: Tensor, scale: float) -> Tensor:
    """Grouped-query attention over (heads, tokens, width) tensors.

    `hidden` is added to the scores of the last keys: -inf where a query may not look. Earlier keys are
    open to all.
    """
    heads, length, width = query.shape
    # The queries of the heads that share a key head go through it together.
    folded = query.reshape(len(keys), -1, width)
    if not uses_onednn(query):
        mask = functional.pad(hidden.to(query), (keys.shape[1] - hidden.shape[1], 0))
        output = functional.scaled_dot_product_attention(
            folded[None], keys[None], values[None], mask.repeat(heads // len(keys), 1), scale=scale
        )
        return output.reshape(heads, length, -1)

    outputs = []
    for queries, key, value in zip(folded.float() * scale, keys, values, strict=True):
        scores = linear(queries, key.float())
        scores.view(-1, length, len(key))[..., -hidden.shape[1] :] += hidden
        outputs.append(linear(torch.softmax(scores, -1, out=scores), value.float().T))
    return torch.stack(outputs).view(heads, length, -1).to(query.dtype)
