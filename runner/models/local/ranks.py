"""Whether this is one of several processes that `accelerate launch` or `torchrun` started together."""

import os
from functools import cache
from pathlib import Path


@cache
def processes() -> int:
    """A command that a training job runs inherits the job's variables, but is no part of it."""
    if "LOCAL_RANK" not in os.environ:
        return 1
    parents = Path(f"/proc/{os.getppid()}/environ")
    inherited = os.access(parents, os.R_OK) and b"\0LOCAL_RANK=" in b"\0" + parents.read_bytes()
    return 1 if inherited else int(os.environ.get("WORLD_SIZE", 1))


def rank(kind: str = "RANK") -> int:
    return int(os.environ[kind]) if processes() > 1 else 0
