"""Opens the MLflow UI on this directory's runs, for this machine only."""

import os
import socket
import sys

from runner.commands.arguments import parser_for
from runner.errors import Exit, UsageError
from runner.report import terminal
from runner.tracker import Store, mlflow_environment

HOST = "127.0.0.1"


def main(argv: list[str]) -> int:
    parser = parser_for("ui", __doc__)
    parser.add_argument("--port", type=int, default=5000)
    options = parser.parse_args(argv)
    store = Store.of(options.outputs)
    if store.artifacts is None:
        terminal.say("MLFLOW_TRACKING_URI names a server, which has a UI of its own. Open that address.")
        return Exit.DONE
    if not Store.exists(options.outputs):
        raise UsageError(f"There are no runs in {options.outputs.resolve()} yet.")
    try:
        socket.create_server((HOST, options.port)).close()
    except (OSError, OverflowError):
        raise UsageError(f"Port {options.port} is not free. Choose another with --port.") from None

    terminal.say(f"MLflow is starting at http://{HOST}:{options.port}/#/experiments. Ctrl-C stops it.")
    server = ["server", "--host", HOST, "--port", str(options.port), "--workers", "1"]
    server += ["--backend-store-uri", store.uri, "--default-artifact-root", store.artifacts.as_uri()]
    # MLflow's job runner starts half a dozen processes, for features that a viewer doesn't use.
    environment = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"} | mlflow_environment()
    return os.execve(
        sys.executable, [sys.executable, "-m", "mlflow", *server, "--no-serve-artifacts"], environment
    )
