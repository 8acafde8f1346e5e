"""Grouped-query attention over (heads, tokens, width) tensors, by the fastest route that costs no accuracy.

The queries are those of the last keys. Each sees its own key and all before it.
"""

from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from runner.models.local import kernels

# Where a token's score with itself is put, and the sums within which no weight is lost or 0.01% off.
OWN_SCORE, LEAST_TOTAL, MOST_TOTAL = -62.0, 1e-31, 1e-4
MOST_QUERIES = 1024
ADDED = 2  # columns; bfloat16 products take them in pairs


def attend(query: Tensor, keys: Tensor, values: Tensor, scale: float) -> Tensor:
    heads, length, width = query.shape
    hidden = _future(query.device)[:length, :length]
    # The queries of the heads that share a key head go through it together.
    folded = query.reshape(len(keys), -1, width)
    if not kernels.uses_onednn(query):
        mask = functional.pad(hidden.to(query), (keys.shape[1] - length, 0))
        output = functional.scaled_dot_product_attention(
            folded[None], keys[None], values[None], mask.repeat(heads // len(keys), 1), scale=scale
        )
        return output.reshape(heads, length, -1)

    outputs = []
    for queries, key, value in zip(folded.float() * scale, keys, values, strict=True):
        scores = kernels.linear(queries, key.float())
        scores.view(-1, length, len(key))[..., -length:] += hidden
        outputs.append(kernels.linear(torch.softmax(scores, -1, out=scores), value.float().T))
    return torch.stack(outputs).view(heads, length, -1).to(query.dtype)


def may_widen(query: Tensor) -> bool:
    return query.dtype == torch.bfloat16 and kernels.has_fast_products(query)


def widen(query: Tensor, key: Tensor, value: Tensor, scale: float) -> tuple[Tensor, Tensor, Tensor]:
    """For both products in bfloat16, without rounding the scores between them.

    oneDNN can take a sigmoid of a product while that is still in float32, and far below 0 a sigmoid is exp.
    So a column is added that moves each query's scores down there, and one of ones that sums the weights.
    """
    query = functional.pad(query * scale, (0, ADDED))
    key, value = (functional.pad(states, (0, ADDED), value=1.0) for states in (key, value))
    grouped = query.unflatten(0, (len(key), -1))
    grouped[..., -1] = OWN_SCORE - (grouped * key[:, None]).sum(-1)
    return query, key, value


def attend_widened(query: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    heads, length, width = query.shape
    visible, outputs = _past()[:length, :length], []
    for queries, key, value in zip(query.reshape(len(keys), -1, width), keys, values, strict=True):
        weights = kernels.product(queries, key, None, "sigmoid")
        weights.view(-1, length, len(key))[..., -length:].mul_(visible)
        outputs.append(kernels.product(weights, value.T, None))
    output = torch.stack(outputs).view(heads, length, -1)
    least, most = output[..., -1].aminmax()
    if least.item() > LEAST_TOTAL and most.item() < MOST_TOTAL:
        return output[..., :-ADDED] / output[..., -1:]
    return attend(query[..., :-ADDED], keys[..., :-ADDED], values[..., :-ADDED], 1.0)


@cache
def _future(device: torch.device) -> Tensor:
    return torch.full((MOST_QUERIES,) * 2, -torch.inf, device=device).triu_(1)


@cache
def _past() -> Tensor:
    return torch.ones(MOST_QUERIES, MOST_QUERIES, dtype=torch.bfloat16).tril_()
