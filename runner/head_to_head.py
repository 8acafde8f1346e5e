"""Before a head-to-head run, a check of its hypothesis; after it, the comparison, its page and the gate."""

import shlex
from collections.abc import Callable
from pathlib import Path

from runner import gating
from runner.analysis.comparison import compare
from runner.analysis.gate import Hypothesis, check_groups
from runner.errors import Exit, UsageError
from runner.experiment import Experiment
from runner.report import comparing, deciding, terminal
from runner.report.page import page
from runner.report.routing import routing_files
from runner.store import RunFolder

PAGE = "comparison.html"


def check(hypothesis: Hypothesis, candidate: Experiment, baseline: Experiment) -> None:
    check_groups(hypothesis, candidate.result.design.rollups)
    costed = {"model": candidate.model} if hypothesis.max_cost_per_item is not None else {}
    if hypothesis.max_cost_ratio is not None:
        costed = {"model": candidate.model, "baseline": baseline.model}
    for role, model in costed.items():
        if not model.reports_cost():
            cure = (
                f"Set {role}.price.input= and {role}.price.output=" if model.paid() else "Leave the limit out"
            )
            raise UsageError(f"The hypothesis limits the cost, and that of {model.name} is unknown. {cure}.")


def conclude(
    candidate: RunFolder, baseline: RunFolder, hypothesis: Hypothesis | None, track: Callable[[Path], None]
) -> Exit:
    try:
        decision = gating.decide(candidate, baseline, hypothesis) if hypothesis else None
    except UsageError as error:
        conclude(candidate, baseline, None, track)
        again = shlex.join(["gate", str(candidate.path), str(baseline.path), "--hypothesis", "FILE"])
        raise UsageError(f"{error}\nThe runs are whole. To decide without asking again: {again}") from None
    comparison = decision.comparison if decision else compare(candidate.read(), baseline.read())
    runs = [comparison.second, comparison.first]
    terminal.table(["", *comparing.names(runs[::-1])], deciding.side_by_side(comparison))
    terminal.say(comparing.verdict(comparison), "bold")
    terminal.say("\n".join(comparing.remarks(comparison)))
    if decision:
        gating.keep(decision, candidate, baseline)
        deciding.show(decision)
    else:
        for line in comparing.warnings(comparison):
            terminal.say(f"! {line}", "yellow")
    candidate.write_all(
        {PAGE: page(runs, decision=decision), **routing_files(runs, [baseline.config(), candidate.config()])}
    )
    track(candidate.path)
    terminal.say(f"Comparison: {candidate.path / PAGE}")
    return gating.CODES[decision.outcome] if decision else Exit.DONE
