"""Whether this is one of several processes that `accelerate launch` or `torchrun` started together."""

import os
from contextlib import suppress
from functools import cache

LAUNCHED = "TORCHELASTIC_RUN_ID"  # only the launcher sets it; training scripts set RANK and the like too


@cache
def processes() -> int:
    """A command that a training job runs inherits the job's variables, but is no part of it."""
    if LAUNCHED not in os.environ:
        return 1
    import psutil

    with suppress(psutil.Error):
        if LAUNCHED in psutil.Process(os.getppid()).environ():
            return 1
    return int(os.environ.get("WORLD_SIZE", 1))


def rank(kind: str = "RANK") -> int:
    return int(os.environ[kind]) if processes() > 1 else 0
