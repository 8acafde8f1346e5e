"""Hands the arguments to a command, or else to the Hydra app."""

import importlib
import io
import os
import signal
import sys

from runner.errors import Exit, UsageError, describe, exit_code, suggest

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
        return int(importlib.import_module(f"runner.commands.{command}").main(argv))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return Exit.INTERRUPTED
    except Exception as error:
        print(f"error: {describe(error)}", file=sys.stderr)
        return exit_code(error)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
