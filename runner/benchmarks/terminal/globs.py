"""Paths in a workspace, named as in .gitignore."""

import re
from functools import lru_cache

from runner.sandbox.base import WORKSPACE

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def matches(path: str, globs: list[str]) -> bool:
    """A folder covers what it holds, a bare name matches at any depth, and a later !glob is an exception."""
    last = next((glob for glob in reversed(globs) if pattern(glob).fullmatch(path)), None)
    return last is not None and not last.startswith("!")


@lru_cache(maxsize=4096)
def pattern(glob: str) -> re.Pattern[str]:
    glob = glob.removeprefix("!")
    anchored = "/" in glob.rstrip("/")
    parts = re.split(
        r"(\*\*/|\*\*|\*|\?|\[[^\]\\]+\])", glob.removeprefix(WORKSPACE).removeprefix("./").strip("/")
    )
    body = "".join(
        WILDCARDS.get(part) or (part.replace("[!", "[^") if position % 2 else re.escape(part))
        for position, part in enumerate(parts)
    )
    try:
        return re.compile(f"{'' if anchored else '(?:.*/)?'}{body}(?:/.*)?", re.DOTALL)
    except re.error as error:
        raise ValueError(f"{glob} is not a valid glob ({error.msg})") from None
