"""Runs the two halves of a pass side by side on a CPU, each on half of the threads.

Between its large products a pass has many small steps, which one thread does as fast as several.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache

import torch
from torch import Tensor

Turn = Callable[[], AbstractContextManager[None]]  # to be held in each layer's attention
Half = Callable[[Turn], Tensor]

MOST_LAYERS = 10_000


def side_by_side(first: Half, second: Half) -> list[Tensor]:
    """The second enters each layer's attention only after the first has left it."""
    if (threads := torch.get_num_threads()) % 2:
        return [first(nullcontext), second(nullcontext)]
    ahead = threading.Semaphore(0)

    @contextmanager
    def leading() -> Iterator[None]:
        yield
        ahead.release()

    @contextmanager
    def following() -> Iterator[None]:
        ahead.acquire()
        yield

    lanes = _lanes(threads)
    halves = [
        lanes.submit(torch.inference_mode()(half), turn)
        for half, turn in ((first, leading), (second, following))
    ]
    halves[0].add_done_callback(lambda _: ahead.release(MOST_LAYERS))  # even if it failed
    wait(halves)
    return [half.result() for half in halves]


@cache
def _lanes(threads: int) -> ThreadPoolExecutor:
    both = threading.Barrier(2)

    def narrow() -> None:
        torch.get_num_threads()  # or torch would set this thread's number later, over ours
        both.wait()
        torch.set_num_threads(threads // 2)

    lanes = ThreadPoolExecutor(2)
    wait([lanes.submit(narrow), lanes.submit(narrow)])
    torch.set_num_threads(threads)  # that also set the number for threads yet to start
    return lanes
