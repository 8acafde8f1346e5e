"""Hands the arguments to a command, or else to the Hydra app."""

import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from runner.errors import Exit, UsageError, describe, exit_code, suggest
from runner.models.local.ranks import processes, rank

COMMANDS = (
    "list",
    "ui",
    "doctor",
    "freeze",
    "compare",
    "gate",
    "report",
    "contamination",
    "review",
    "tasks",
    "track",
)


def main(argv: list[str]) -> int:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    # Schedulers and CI stop a job with SIGTERM: wind down as for Ctrl-C.
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without Chinese is no reason to fail
    command = "run"
    try:
        if argv and argv[0] in COMMANDS:
            command, *argv = argv
        elif argv and argv[0].isidentifier():
            raise UsageError(
                f"'{argv[0]}' is neither a command nor a key=value. {suggest(argv[0], COMMANDS)}"
            )
        with _with_any_other_processes() as is_first:
            return int(importlib.import_module(f"runner.commands.{command}").main(argv)) if is_first else 0
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return Exit.INTERRUPTED
    except Exception as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        return exit_code(error)


@contextmanager
def _with_any_other_processes() -> Iterator[bool]:
    """Under `accelerate launch`, only the first runs the command."""
    if processes() == 1:
        yield True
        return
    from runner.models.local import team

    if rank():
        team.follow()
        yield False
    else:
        with team.leading():
            yield True


if __name__ == "__main__":
    # Looking for cycles among torch's and transformers' objects costs a second on import, and one on exit.
    gc.set_threshold(200_000)
    code = main(sys.argv[1:])
    gc.freeze()
    sys.exit(code)
