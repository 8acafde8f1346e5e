"""The page on which a person marks samples without knowing whose they are, or how they were marked."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from runner.analysis.agreement import Case
from runner.protocol import digest
from runner.records import Run
from runner.report.page import templates

SHORTEST_NAME = 3
# Models also name themselves and their makers.
FAMILIES = (
    "claude|haiku|sonnet|opus|anthropic|chatgpt|gpt|openai|"
    "qwen|通义千问|deepseek|gemini|gemma|llama|mistral|smollm"
)
VERSION = r"(?:[- ]?\d+(?:[.-]\d+)*[a-z]?)?"


def review_page(drawn: Sequence[Case], runs: Sequence[Run]) -> str:
    names = {name for run in runs for name in (run.result.model.name, Path(run.result.model.name).name)}
    names |= {name for run in runs for name in run.result.usage.get("model", {})}
    longest_first = sorted((name for name in names if len(name) >= SHORTEST_NAME), key=len, reverse=True)
    name = rf"(?:{'|'.join([*map(re.escape, longest_first), FAMILIES])}){VERSION}(?![a-z])"
    telling = re.compile(rf"(?<![a-z0-9]){name}(?:[- ]{name})*", re.IGNORECASE)

    def blind(text: str | None) -> str:
        return telling.sub("[model]", text or "")

    def shown(case: Case) -> dict[str, Any]:
        sample = case.sample
        steps = [
            {
                "text": blind(step.text),
                "commands": [[blind(c.command), blind(c.output)] for c in step.commands],
            }
            for step in sample.trajectory
        ]
        return {
            "id": case.id,
            "prompt": sample.prompt,
            "steps": steps or [{"text": blind(sample.reply), "commands": []}],
            "criteria": [mark.criterion for mark in sample.marks],
            "patch": blind(getattr(sample, "patch", "")),
        }

    return (
        templates()
        .get_template("review.html")
        .render(cases=list(map(shown, drawn)), draw=digest([c.id for c in drawn]))
    )
