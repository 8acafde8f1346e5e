"""What follows a head-to-head run: the comparison, its page, and the gate if there is a hypothesis."""

import shlex
from collections.abc import Callable
from pathlib import Path

from runner import gating
from runner.analysis.comparison import compare
from runner.analysis.gate import Hypothesis
from runner.errors import Exit, UsageError
from runner.report import comparing, deciding, terminal
from runner.report.page import page
from runner.report.routing import routing_files
from runner.store import RunFolder

PAGE = "comparison.html"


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
