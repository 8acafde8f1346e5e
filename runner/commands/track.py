"""Sends runs to MLflow that didn't get there, or didn't get there whole."""

from runner.commands.arguments import parser_for, track
from runner.errors import Exit, RunError
from runner.report import terminal
from runner.store import RunFolder, readable_results


def main(argv: list[str]) -> int:
    parser = parser_for("track", __doc__)
    parser.add_argument("runs", nargs="*", metavar="RUN", help="by default, all that MLflow lacks")
    options = parser.parse_args(argv)
    named = [RunFolder.find(run, options.outputs) for run in options.runs]
    readable = (folder for folder, _ in readable_results(RunFolder.all_in(options.outputs)))
    folders = named or [folder for folder in readable if not folder.is_tracked()]
    if problems := track(folders, options.outputs):
        raise RunError(f"MLflow tracking failed: {problems[0]}")
    terminal.say(f"Runs sent to MLflow: {len(folders)}.")
    return Exit.DONE
