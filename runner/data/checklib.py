"""Helpers for a task's hidden checks, which find this file beside them. Needs Python 3.8 or newer.

The agent's code runs only in child processes, so that it can't end the checks early with exit code 0.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

WORKSPACE = Path("/workspace")


def fail(message):
    sys.exit(f"FAILED: {message}")


def expect(actual, expected, what):
    if actual != expected:
        fail(f"{what}\n  expected: {expected!r}\n  got:      {actual!r}")


def require(condition, what):
    if not condition:
        fail(what)


def run(*command, stdin="", cwd=WORKSPACE, env=None, timeout=20):
    """A finished process, with its output as text. `env` adds to the environment."""
    try:
        done = subprocess.run(
            [str(word) for word in command],
            input=stdin.encode(),
            cwd=cwd,
            env={**os.environ, **(env or {})},
            timeout=timeout,
            capture_output=True,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return fail(f"{command[0]} did not run to its end: {error}")
    done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
    return done


def output(*command, **options):
    """What a command prints. It must exit with 0."""
    done = run(*command, **options)
    require(
        done.returncode == 0, f"{' '.join(map(str, command))} exited with {done.returncode}\n{done.stderr}"
    )
    return done.stdout


def evaluate(code, cwd=WORKSPACE, **options):
    """The JSON value that `code` leaves in `result`, in a child process that can import from `cwd`."""
    mark = "\n-- result --\n"
    printed = output(
        sys.executable, "-c", f"{code}\nimport json; print({mark!r} + json.dumps(result))", cwd=cwd, **options
    )
    require(mark in printed, "the code ended before it gave a result")
    return json.loads(printed.rpartition(mark)[2])


def read(path):
    """A text file, by a path that is absolute or within the workspace."""
    require((WORKSPACE / path).is_file(), f"there is no file {path}")
    return (WORKSPACE / path).read_bytes().decode(errors="replace")


def scratch(files=None):
    """A new folder that holds these files: {path: text or bytes}."""
    folder = Path(tempfile.mkdtemp())
    for name, content in (files or {}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def expect_answer(expected):
    """answer.json holds these values. Its lists may be in any order; give the expected ones sorted."""
    try:
        answer = json.loads(read("answer.json"))
    except ValueError as error:
        fail(f"answer.json is not JSON: {error}")
    require(isinstance(answer, dict), "answer.json must hold an object")
    for key, wanted in expected.items():
        got = answer.get(key)
        expect(sorted(got, key=str) if isinstance(got, list) else got, wanted, key)
