"""Holds a candidate to a hypothesis. Exits 0 (pass), 1 (fail) or 3 (inconclusive)."""

from pathlib import Path

from runner import gating
from runner.commands.arguments import find_run, parser_for, track
from runner.report import deciding, terminal


def main(argv: list[str]) -> int:
    parser = parser_for("gate", __doc__)
    parser.add_argument("candidate", help="a run folder or an MLflow run id")
    parser.add_argument("baseline")
    parser.add_argument(
        "--hypothesis", type=Path, metavar="FILE", help="by default, 0.5 points, and 2 for a group"
    )
    options = parser.parse_args(argv)
    hypothesis = gating.read_hypothesis(options.hypothesis)
    candidate, baseline = (find_run(run, options.outputs) for run in (options.candidate, options.baseline))
    decision = gating.decide(candidate, baseline, hypothesis)
    deciding.show(decision)
    try:
        gating.keep(decision, candidate, baseline)
        problems = track([candidate], options.outputs)
    except OSError as error:  # a read-only folder must not turn a pass into a failure
        problems = [str(error)]
    for problem in problems:
        terminal.notice(f"! The outcome could not be tagged in MLflow: {problem}", "yellow")
    return gating.CODES[decision.outcome]
