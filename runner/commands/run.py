"""The Hydra app: a run, or with -m a sweep."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from unittest.mock import patch

import hydra
from omegaconf import DictConfig, OmegaConf

from runner.config import search
from runner.config.arguments import Arguments, Override, tidy
from runner.config.building import target
from runner.config.checking import Checked, check, explained
from runner.errors import Exit, UsageError
from runner.models.base import abilities
from runner.report import terminal
from runner.store import RunFolder, stamped
from runner.sweep import Outcome, Sweep
from runner.tracker import close_trackers, tracker_for

ONLY_INFORMING = {"-h", "--help", "--hydra-help", "--version", "-c", "--cfg", "-i", "--info", "-sc"}


def main(argv: list[str]) -> int:
    arguments = tidy(argv)
    folders = search.folders(arguments.flag("--config-dir", "-cd"))
    search.register(folders)
    sweep_id = stamped("sweep")
    OmegaConf.register_new_resolver("sweep_id", lambda: sweep_id, replace=True)
    checked = check(arguments, folders)
    if ONLY_INFORMING & set(arguments.flags):
        _launch(lambda _: None, arguments, checked.overrides)
        return Exit.DONE

    outputs = checked.outputs
    tracker_for(outputs)  # starts importing MLflow
    try:
        sweep = Sweep(outputs / "sweeps" / sweep_id) if arguments.multirun else None
        return _run(arguments, checked, sweep)
    finally:
        for problem in close_trackers():
            terminal.notice(
                f"! MLflow tracking failed: {problem}\n  The results are whole in {outputs}.", "yellow"
            )


def _run(arguments: Arguments, checked: Checked, sweep: Sweep | None) -> Exit:
    from runner.job import Command

    command = Command(
        outputs=checked.outputs,
        abilities=frozenset.intersection(*(abilities(target(config["model"])) for config in checked.configs)),
        partial_keys=checked.partial_keys,
        swept_keys=checked.swept_keys,
        sweep=sweep,
    )
    if sweep is None:
        outcomes: list[Outcome] = []
        _launch(lambda config: outcomes.append(command.run(config)), arguments, checked.overrides)
        return _conclude_run(outcomes[0])

    tracker = tracker_for(checked.outputs)
    sweep.begin("sweep " + " ".join(map(str, arguments.overrides)))
    tracker.end_sweep_as(sweep.path, "interrupted", [])
    _launch(lambda config: command.run(config), arguments, checked.overrides)
    outcomes = [outcome for outcome in sweep.outcomes() if outcome.same_as is None]
    failures = [f"{outcome.label}: {outcome.error}" for outcome in outcomes if outcome.error]
    tracker.end_sweep_as(sweep.path, "failed" if failures else "finished", failures)
    terminal.show_sweep([(o.label, RunFolder(o.folder).result() if o.folder else None) for o in outcomes])
    for failure in failures:
        terminal.notice(f"error: {failure}", "red")
    if any(outcome.folder for outcome in outcomes):
        terminal.say(f"Saved in {checked.outputs}{os.sep}. Compare the runs in MLflow with the `ui` command.")
    return min((outcome.code for outcome in outcomes if outcome.code), default=Exit.DONE)


def _conclude_run(outcome: Outcome) -> Exit:
    if outcome.error:
        terminal.notice(f"error: {outcome.error}", "red")
    elif outcome.folder:
        terminal.show_run(RunFolder(outcome.folder).result())
    if outcome.folder:
        terminal.say(f"Saved in {outcome.folder}")
    return outcome.code


def _launch(
    task: Callable[[DictConfig], object], arguments: Arguments, overrides: Sequence[Override]
) -> None:
    if {"--config-path", "-cp"} & set(arguments.flags):
        raise UsageError("--config-path would hide our configs. Add a folder with --config-dir.")
    app = hydra.main(config_path=str(search.OURS), config_name="config", version_base="1.3")(task)
    with (
        explained(),
        patch.object(sys, "argv", ["runner", *map(str, overrides), *arguments.flags]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),  # so that Hydra raises, instead of exiting
        # Python 3.14 rejects the lazy help text of one of Hydra's flags.
        patch.object(argparse.ArgumentParser, "_check_help", lambda *_: None, create=True),
    ):
        app()
