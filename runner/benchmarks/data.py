"""Where a benchmark's data is, and in which language."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

import runner
from runner.errors import UsageError

SHIPPED = Path(runner.__file__).parent / "data"


def own_data(data: str | None, name: str) -> Path | None:
    """`benchmark.data`, else what $RUNNER_DATA holds under this name."""
    if data:
        if not (path := Path(data).expanduser()).exists():
            raise UsageError(f"benchmark.data: there is no file or folder '{data}'.")
        return path
    root = os.environ.get("RUNNER_DATA")
    paths = [Path(root, each).expanduser() for each in (name, f"{name}.zip")] if root else []
    return next(filter(Path.exists, paths), None)


def mostly_chinese(texts: Iterable[str]) -> bool:
    chinese = [bool(re.search("[\u4e00-\u9fff]", text)) for text in texts]
    return 2 * sum(chinese) >= len(chinese)
