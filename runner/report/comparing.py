"""A comparison in words, as a table, as Markdown and as JSON."""

import re
from collections.abc import Sequence
from typing import Any

from runner.analysis.comparison import Comparison, Gap, deviation, largest_logprob_gap
from runner.errors import some
from runner.records import Run
from runner.report import terminal
from runner.report.markdown import markdown_text

KINDS = {
    "models": "Two models under one protocol.",
    "calibration": "Calibration: one model under one protocol.",
    "ablation": "Ablation: one model under two protocols.",
    "confounded": "Not a fair comparison.",
}
CUSTOMARY_GAP = 0.03
HEADINGS = ["", "verdict", "first", "second", "difference", "95% interval"]


def names(runs: Sequence[Run]) -> list[str]:
    """The runs' names, numbered where they would be alike."""
    plain = [run.result.name for run in runs]
    return [name if plain.count(name) == 1 else f"{name} ({n})" for n, name in enumerate(plain, 1)]


def points(difference: float) -> str:
    return f"{100 * difference:+.1f}"


def point_span(interval: tuple[float, float]) -> str:
    return f"{points(interval[0])} to {points(interval[1])}"


def verdict(comparison: Comparison) -> str:
    gap, (first, second) = comparison.headline, names([comparison.first, comparison.second])
    interval, corrected = (
        point_span(gap.interval(gap.corrected_confidence())),
        "corrected " * (gap.rivals > 1),
    )
    figures = f"{points(gap.difference)} points, {corrected}95% interval {interval}"
    if gap.verdict == "indistinguishable":
        return f"No detectable difference between {first} and {second} ({figures})."
    return f"{first} is {'ahead of' if gap.verdict == 'ahead' else 'behind'} {second} ({figures})."


def remarks(comparison: Comparison) -> list[str]:
    gap = comparison.headline
    items = comparison.design.size()
    said = [KINDS[comparison.kind], *comparison.caveats]
    smallest = 100 * _smallest(gap)
    said.append(
        f"The smallest gap that these {items:,} items could have shown is {smallest:.1f} points."
        if smallest <= 100
        else f"There are too few items ({items:,}) to show any gap."
    )
    if gap.rivals > 1:
        said.append(f"Verdicts are corrected for comparing with {gap.rivals} runs.")
    if rule := _sum_of_deviations(comparison):
        first, second = (100 * value for value in rule["deviations"])
        said.append(
            f"The standard deviations over repeats are {first:.1f} and {second:.1f} points. The gap is "
            f"{'above' if rule['exceeded'] else 'within'} their sum, which doesn't decide the verdict."
        )
    reused = any(run.result.metrics.get("reused") for run in (comparison.first, comparison.second))
    if comparison.kind == "calibration" and reused:
        said.append("Stored answers were reused, so this doesn't show whether the set-up reproduces.")
    elif comparison.kind == "calibration":
        side = "within" if abs(gap.difference) <= CUSTOMARY_GAP else "beyond"
        noise = (
            "explains it"
            if gap.verdict == "indistinguishable"
            else "does not explain it: the set-up doesn't reproduce"
        )
        said.append(f"The gap is {side} the customary {100 * CUSTOMARY_GAP:g} points, and noise {noise}.")
    if (moved := largest_logprob_gap(comparison)) is not None:
        said.append(f"Log-probabilities differ by at most {moved:.2g}.")
    return said


def warnings(comparison: Comparison) -> list[str]:
    """The runs' own. A gap may be no more than one run's cut-off replies."""
    runs = (comparison.first, comparison.second)
    return [
        f"{name}: {text}" for name, run in zip(names(runs), runs, strict=True) for text in run.result.warnings
    ]


def rows(comparison: Comparison, every_subject: bool = True) -> list[list[str]]:
    """A large family, such as the subjects, may be cut down to those with a verdict."""
    design = comparison.design
    return [
        [
            key,
            "" if gap.verdict == "indistinguishable" else gap.verdict,
            terminal.percent(gap.first),
            terminal.percent(gap.second),
            points(gap.difference),
            point_span(gap.interval()),
        ]
        for key, gap in comparison.gaps.items()
        if key in design.headlines or design.rollups[key] != design.rollups[design.headlines[0]]
        if every_subject or gap.rivals <= terminal.MOST_SUBJECTS or gap.verdict != "indistinguishable"
    ]


def flips(comparison: Comparison, most: int) -> list[str]:
    sides = (("better", comparison.gained), ("worse", comparison.lost))
    return [f"The first did {how} on {len(items)}: {some(items, most)}" for how, items in sides if items]


CORRECTION = "A group's verdict is corrected for the number of such groups; its interval is not."


def show(comparison: Comparison) -> None:
    terminal.table(HEADINGS, rows(comparison), left=2)
    terminal.say(CORRECTION, "dim")
    terminal.say("\nFlipped items:", "bold")
    for line in flips(comparison, 10) or ["none"]:
        terminal.say(f"  {line}")
    terminal.say("What differs (first vs second):", "bold")
    for line in comparison.differences or ["nothing"]:
        terminal.say(f"  {line}")
    for line in warnings(comparison):
        terminal.say(f"! {line}", "yellow")
    terminal.say(f"\n{verdict(comparison)}", "bold")
    terminal.say("\n".join(remarks(comparison)))


def as_markdown(comparison: Comparison) -> str:
    def grid(body: list[list[str]]) -> str:
        lines = [HEADINGS, [":--", ":--", *["--:"] * 4], *([_code(row[0]), *row[1:]] for row in body)]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def folded(title: str, body: str) -> str:
        return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"

    def bullets(lines: list[str]) -> str:
        return "\n".join(f"- {_code(line)}" for line in lines) or "None."

    parts = [
        f"**{markdown_text(verdict(comparison))}**",
        markdown_text(" ".join(remarks(comparison))),
        *(f"> {markdown_text(line)}" for line in warnings(comparison)),
        grid(rows(comparison, every_subject=False)),
        folded("Every group", f"{grid(rows(comparison))}\n\n{CORRECTION}"),
        folded("Flipped items", bullets(flips(comparison, 100))),
        folded("What differs (first vs second)", bullets(comparison.differences)),
    ]
    return "\n\n".join(parts) + "\n"


def as_json(comparison: Comparison) -> dict[str, Any]:
    def figures(gap: Gap) -> dict[str, Any]:
        return {
            "verdict": gap.verdict,
            "difference": gap.difference,
            "interval": gap.interval(),
            "corrected_interval": gap.interval(gap.corrected_confidence()),
            "smallest_gap": _smallest(gap),
            "scores": [gap.first, gap.second],
        }

    return figures(comparison.headline) | {
        "metric": comparison.design.headlines[0],
        "runs": names([comparison.first, comparison.second]),
        "kind": comparison.kind,
        "warnings": warnings(comparison),
        "caveats": comparison.caveats,
        "sum_of_deviations": _sum_of_deviations(comparison),
        "largest_logprob_gap": largest_logprob_gap(comparison),
        "groups": {key: figures(gap) for key, gap in comparison.gaps.items()},
        "flipped": {"gained": comparison.gained, "lost": comparison.lost},
        "differences": comparison.differences,
    }


def _smallest(gap: Gap) -> float:
    return gap.margin(gap.corrected_confidence())


def _sum_of_deviations(comparison: Comparison) -> dict[str, Any] | None:
    first, second = (deviation(run, comparison.design) for run in (comparison.first, comparison.second))
    if first is None or second is None:
        return None
    return {"deviations": [first, second], "exceeded": abs(comparison.headline.difference) > first + second}


def _code(text: str) -> str:
    return "`" + re.sub(r"[`\r\n]", " ", text).replace("|", "\\|") + "`"
