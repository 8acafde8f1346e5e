"""The thinking that a model writes into its reply, between tags."""

import re

_NAME = r"(?:\w+:)?(?:think|thinking|thought|reasoning)"
OPENS, CLOSES = rf"(?i:<{_NAME}>|\[THINK\])", rf"(?i:</{_NAME}>|\[/THINK\])"


def without_thinking(reply: str) -> str:
    """A thought that never ends leaves nothing."""
    return re.split(OPENS, re.split(CLOSES, reply)[-1])[0].strip()
