"""Commands in a reply's fenced blocks, for models without tool calls."""

import re
import textwrap

OPENING = re.compile(r"(`{3,}) ?(?:bash|sh|shell)\s*$", re.IGNORECASE)
HEREDOC = re.compile(r"(?<!<)<<-?\s*\\?['\"]?([A-Za-z_][\w-]*)")


def fenced_commands(text: str) -> list[str]:
    """A fence inside a here-document is part of the command. A block that is never closed is not run."""
    commands: list[str] = []
    fence, heredoc, lines = "", "", list[str]()
    for line in text.replace("\r\n", "\n").split("\n"):
        if not fence:
            if opening := OPENING.search(line):
                fence, heredoc, lines = opening[1], "", []
        elif heredoc or not line.rstrip().endswith(fence):
            lines.append(line)
            if line.strip() == heredoc:
                heredoc = ""
            elif (
                not heredoc
                and (started := HEREDOC.search(line))
                and re.search(rf"(?m)^\s*{started[1]}\s*$", text)
            ):
                heredoc = started[1]
        else:
            commands.append(
                textwrap.dedent("\n".join([*lines, line.rstrip().removesuffix(fence)])).strip("\n")
            )
            fence = ""
    return commands
