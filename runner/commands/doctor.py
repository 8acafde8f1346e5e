"""Checks the way to a model layer by layer, and names the first that fails, its cause and its cure."""

import argparse
import asyncio
from dataclasses import replace

from runner.config.arguments import tidy
from runner.config.building import build, resolve
from runner.config.checking import check, compose_one
from runner.errors import Exit
from runner.models.base import Check, Model
from runner.report import terminal
from runner.tracker import Store, Tracker


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m runner doctor", description=__doc__, epilog="An API model is sent one tiny request."
    )
    parser.add_argument("overrides", nargs="*", metavar="KEY=VALUE", help="as for a run: model=…")
    arguments = tidy(parser.parse_args(argv).overrides)
    checked = check(arguments)
    config = resolve(compose_one(checked.first_job()))
    model: Model = build(config["model"], "model")

    tracker = Tracker(checked.outputs)
    tracker.check()
    terminal.say(model.name, "bold")
    checks = asyncio.run(model.diagnose())
    if judge := build(config.get("judge"), "judge"):
        checks += [replace(found, layer=f"judge {found.layer}") for found in asyncio.run(judge.diagnose())]
    if config.get("sandbox"):
        found = build(config["sandbox"], "sandbox").diagnose()
        needed = "sandbox" in config["benchmark"] or not found.cure
        checks.append(
            found if needed else Check(found.layer, f"not needed by this benchmark ({found.finding})")
        )
    if problems := tracker.close():
        checks.append(
            Check("tracking", problems[0], "Check MLFLOW_TRACKING_URI, or that outputs/ is writable.")
        )
    else:
        checks.append(
            Check("tracking", f"the MLflow store opens ({Store.of(checked.outputs).uri.partition(':')[0]})")
        )

    for found in checks:
        terminal.say(
            f"{'FAILED' if found.cure else 'ok':7}{found.layer:15} {found.finding}", "red" * bool(found.cure)
        )
        if found.cure:
            terminal.say(f"{'':23}{found.cure}", "bold")
    return Exit.FAILED if any(found.cure for found in checks) else Exit.DONE
