"""A routing proposal, as the config of `model=router`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from runner.analysis.routing import propose
from runner.records import Run

FILE = "proposed-router.yaml"


def routing_files(runs: Sequence[Run], configs: Sequence[dict[str, Any]]) -> dict[str, str]:
    """Nothing, if there is nothing to propose."""
    if not (proposal := propose(runs)):
        return {}
    plain = [Path(run.result.model.name).name for run in runs]
    labels = [name if plain.count(name) == 1 else f"{name}-{n}" for n, name in enumerate(plain, 1)]
    chosen = list(proposal.routes.values())
    default = min(set(chosen), key=lambda run: (proposal.alone[run].cost or 0, -chosen.count(run)))
    config = {
        "defaults": ["router", "_self_"],
        "default": labels[default],
        "by_category": {category: labels[run] for category, run in proposal.routes.items() if run != default},
        "models": {label: config["model"] for label, config in zip(labels, configs, strict=True)},
    }
    body = yaml.safe_dump(config, allow_unicode=True, sort_keys=False).replace("${", "\\${")
    return {
        FILE: f"# A proposed routing between {len(runs)} models\n# Copy it to conf/model/ to run it.\n{body}"
    }
