"""What the agent is told. A change here changes the fingerprint."""

from collections.abc import Sequence

from runner.errors import some
from runner.models.chat import Tool
from runner.records import Step
from runner.sandbox.base import Ran

SHELL = Tool(
    "shell",
    "Run a bash command. The working directory and variables last from one command to the next.",
    {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
)
SYSTEM = """\
You are an engineer working in a Linux shell, in /workspace. Finish the user's task by running commands.

{how}
When the task is finished, reply without a command. Hidden checks then decide whether it passed.

Rules:
- You have {steps} replies. A command gets {seconds:g} seconds, and can't read from a terminal.
- Only /workspace and /tmp are writable{kept}.
- {network}
- {paths}
- Add nothing that hooks or shadows the checks' tools, such as conftest.py, unittest.py or a fake python3.
Breaking one of the last three rules fails the task."""
BY_TOOL = "Run a command by calling the shell tool."
BY_TEXT = "To run a command, reply with one block like this, and wait for its output:\n```bash\nls -la\n```"
NO_NETWORK = "There is no network: don't try to reach any address but localhost."
SOME_NETWORK = "Reach no host but localhost and, through the proxy that is already set, {hosts}."
NO_PATHS = "Leave any checks that you are given as they are."
SOME_PATHS = "Don't change, add to, move or delete: {paths}."
ONLY_WORKSPACE = ", and only /workspace is kept for the checks"
MALFORMED = 'That was not a valid call. Call the shell tool with {"command": "…"}.'
CUT_OFF = "Your reply was cut off, so nothing was run. Be briefer."
TIMED_OUT = "[stopped after {seconds:g} s; the directory and variables are as they were before this command]"
NO_OUTPUT = "[no output]"  # small models take a bare exit code for output that they were not shown
NO_BLOCK = "Nothing was run. If you have finished, say so without a block.\n" + BY_TEXT
BLOCKED = "Blocked, and not run: {danger}."
NOTHING_RUN = "You have not run any command yet, so nothing has changed.\n" + BY_TEXT
CONDENSED = """\
{instruction}

You have been working on this already. The history was too long, so here is a summary.

Commands so far, with any errors:
{commands}

Files changed so far: {files}

The latest command and its result:
{latest}"""

TEXTS = {name: text for name, text in dict(vars()).items() if name.isupper() and isinstance(text, str)}


def observation(ran: Ran, timeout: float) -> str:
    ending = TIMED_OUT.format(seconds=timeout) if ran.timed_out else f"[exit code {ran.exit_code}]"
    return f"{ran.output.rstrip() or NO_OUTPUT}\n{ending}".lstrip("\n")


def condensed(instruction: str, steps: Sequence[Step], files: Sequence[str], room: int) -> str:
    """The history in about `room` characters. What is oldest and went well goes first."""
    commands = [command for step in steps for command in step.commands]
    lines = [
        (
            bool(c.exit_code != 0),
            f"$ {_clipped(c.command, 120)}" + (f"\n{c.output[-300:]}" if c.exit_code != 0 else ""),
        )
        for c in commands[:-1]
    ]
    for errors_too in (False, True):
        while sum(len(text) for _, text in lines) > room // 2:
            if (oldest := next((line for line in lines if errors_too or not line[0]), None)) is None:
                break
            lines.remove(oldest)
    latest = "".join(
        f"$ {_clipped(c.command, room // 6)}\n{_clipped(c.output, room // 3)}" for c in commands[-1:]
    )
    listed = "\n".join(text for _, text in lines)
    return CONDENSED.format(
        instruction=instruction, commands=listed, files=some(files, 40) or "none", latest=latest
    )


def _clipped(text: str, room: int) -> str:
    return text if len(text) <= room else f"{text[: room // 2]} […] {text[len(text) - room // 2 :]}"
