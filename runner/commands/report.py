"""Writes one page for several runs or a sweep. Give checkpoints in their order."""

import json
from pathlib import Path

from pydantic import ValidationError

from runner.analysis.contamination import Contamination
from runner.commands.arguments import find_run, parser_for
from runner.errors import Exit, UsageError
from runner.history import read_up_to_date
from runner.report import routing, terminal
from runner.report.page import page
from runner.store import RunFolder, write_whole
from runner.sweep import Sweep


def main(argv: list[str]) -> int:
    parser = parser_for("report", __doc__)
    parser.add_argument("runs", metavar="RUN", nargs="+", help="a run's or a sweep's folder or MLflow id")
    parser.add_argument("--out", type=Path, metavar="FILE", help="by default, outputs/report.html")
    parser.add_argument("--contamination", type=Path, metavar="FILE", help="what `contamination` wrote")
    options = parser.parse_intermixed_args(argv)
    folders = [folder for run in options.runs for folder in _folders(run, options.outputs)]
    runs = list(map(read_up_to_date, folders))
    try:
        scan = options.contamination and Contamination.model_validate_json(options.contamination.read_bytes())
    except (OSError, ValidationError):
        raise UsageError(f"{options.contamination} is not a file that `contamination` wrote.") from None
    out = options.out or options.outputs / "report.html"
    text = page(runs, scan)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, text)
    terminal.say(f"Report: {out}")
    proposal = out.with_name(routing.FILE)
    if files := routing.routing_files(runs, [folder.config() for folder in folders]):
        write_whole(proposal, files[routing.FILE])
        terminal.say(f"The proposed routing, as a model: {proposal}")
    elif proposal.exists():
        terminal.say(f"! {proposal} is of other runs. A proposal needs one run a model, under one protocol.")
    return Exit.DONE


def _folders(run: str, outputs: Path) -> list[RunFolder]:
    links = (outputs / "sweeps").glob("*/mlflow-*.json")
    by_id = sorted(
        (link.parent for link in links if json.loads(link.read_bytes())["run_id"] == run), reverse=True
    )
    for sweep in map(Sweep, [Path(run), *by_id]):
        if sweep.exists():
            names = [path.name for outcome in sweep.outcomes() for path in outcome.folders]
            if not names:
                raise UsageError(f"The sweep {sweep.path} has no runs yet.")
            return [RunFolder.find(name, sweep.path.resolve().parent.parent) for name in names]
    return [find_run(run, outputs)]
