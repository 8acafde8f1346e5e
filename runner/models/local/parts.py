"""Cuts a batch of requests into parts that share next to nothing, for several processes to work on.

One process cuts the same parts, so each request meets the same passes, and gets the same answer, either way.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from runner.models.local.rows import Tokens, as_tokens, shared_length

REPEATED_SHARE = 0.02  # of a part's tokens, that the next may have to compute again


@dataclass
class Part:
    requests: list[int] = field(default_factory=list)
    tokens: int = 0


def cut(prompts: Sequence[Tokens], further: Sequence[int], least_tokens: int) -> list[Part]:
    """`further` is how many tokens each request feeds after its prompt."""
    parts, previous = [Part()], as_tokens([])
    for index in sorted(range(len(prompts)), key=lambda index: prompts[index].tobytes()):
        shared = shared_length(previous, prompt := prompts[index])
        size = parts[-1].tokens
        if size >= least_tokens and shared <= REPEATED_SHARE * size and shared < len(prompt):
            parts.append(Part())
            shared = 0
        parts[-1].requests.append(index)
        parts[-1].tokens += len(prompt) - shared + further[index]
        previous = prompt
    return parts


def deal(parts: Sequence[Part], hands: int) -> list[list[Part]]:
    """The largest first, each to whoever has least. A hand then keeps its parts in their order."""
    dealt: list[list[int]] = [[] for _ in range(hands)]
    loads = [0] * hands
    for index in sorted(range(len(parts)), key=lambda index: -parts[index].tokens):
        dealt[hand := loads.index(min(loads))].append(index)
        loads[hand] += parts[index].tokens
    return [[parts[index] for index in sorted(hand)] for hand in dealt]
