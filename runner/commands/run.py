"""The Hydra app: a run, or with -m a sweep."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from unittest.mock import patch

import hydra
from hydra._internal.hydra import Hydra
from omegaconf import DictConfig, OmegaConf

from runner.config import search
from runner.config.arguments import MULTIRUN_FLAGS, Arguments, Override, tidy
from runner.config.building import target
from runner.config.checking import Checked, check, explained
from runner.errors import Exit, UsageError, some
from runner.history import read_up_to_date
from runner.job import Command
from runner.launching import prepare_launcher
from runner.models.base import abilities
from runner.protocol import digest
from runner.records import Result
from runner.report import terminal
from runner.report.page import page
from runner.store import RunFolder, stamped, stamped_with, write_whole
from runner.sweep import Outcome, Sweep
from runner.tracker import close_trackers, tracker_for

OUR_HELP = {"-h", "--help"}
ONLY_INFORMING = {*OUR_HELP, "--hydra-help", "--version", "-c", "--cfg", "-i", "--info", "-sc"}
WINDING_DOWN_SECONDS = 5


def main(argv: list[str]) -> int:
    arguments = tidy(argv)
    with explained():
        sweep_key = digest(
            sorted(str(override) for override in arguments.overrides if not override.is_transport)
        )
    sweep_id = stamped("sweep", sweep_key)
    OmegaConf.register_new_resolver("sweep_id", lambda: sweep_id, replace=True)
    if arguments.launcher:
        prepare_launcher(arguments.launcher)
    checked = check(arguments)
    # A protocol may declare a sweep, and Hydra would ignore a launcher outside one.
    if checked.multirun and not (MULTIRUN_FLAGS | ONLY_INFORMING) & set(arguments.flags):
        arguments.flags.append("-m")
    if ONLY_INFORMING & set(arguments.flags):
        _launch(lambda _: None, arguments, checked.first_job())
        return Exit.DONE

    outputs = checked.outputs
    tracker_for(outputs)  # starts importing MLflow
    try:
        if arguments.multirun:
            return _sweep(arguments, checked, Sweep(outputs / "sweeps" / sweep_id), sweep_key)
        outcomes: list[Outcome] = []
        command = _command(checked, None)
        _launch(lambda config: outcomes.append(command.run(config)), arguments, checked.overrides)
        return _conclude_run(outcomes[0])
    finally:
        for problem in close_trackers():
            advice = f"The results are whole in {outputs}; the `track` command sends them later."
            terminal.notice(f"! MLflow tracking failed: {problem}\n  {advice}", "yellow")


def _command(checked: Checked, sweep: Sweep | None) -> Command:
    models = (
        config[role] for config in checked.configs for role in ("model", "baseline") if config.get(role)
    )
    shared = frozenset.intersection(*(abilities(target(model)) for model in models))
    return Command(checked.outputs, shared, checked.partial_keys, checked.swept_keys, checked.jobs, sweep)


def _sweep(arguments: Arguments, checked: Checked, sweep: Sweep, key: str) -> Exit:
    command, stopped = _command(checked, sweep), _stopped_sweep(checked, key)
    if stopped and (busy := stopped.running(WINDING_DOWN_SECONDS)):
        names = some(folder.path.name for folder in busy)
        raise UsageError(f"Jobs of this sweep are still at work on {names}. Wait for them, or cancel them.")
    sweep.path.mkdir(parents=True)
    with sweep.ownership():
        sweep.begin("sweep " + " ".join(str(o) for o in arguments.overrides if not o.is_transport), stopped)
        tracker_for(checked.outputs).follow_sweep(sweep.path)
        try:
            lost = _launch_jobs(command, arguments, checked)
        except KeyboardInterrupt:
            sweep.call_off()
            raise
        for folder in sweep.runs() if arguments.launcher else ():
            if not folder.is_tracked():
                tracker_for(checked.outputs).sync(folder.path)
        outcomes = [outcome for outcome in [*sweep.outcomes(), *lost] if outcome.same_as is None]
        failures = [f"{each.label}: {each.error}".removeprefix(": ") for each in outcomes if each.error]
        sweep.end(failures)
    folders = {path: RunFolder(path) for outcome in outcomes for path in outcome.folders}
    rows: list[tuple[str, Result | None]] = []
    for outcome in outcomes:
        rows += [(outcome.label, folders[p].result()) for p in outcome.folders] or [(outcome.label, None)]
    terminal.show_sweep(rows)
    for failure in failures:
        terminal.notice(f"error: {failure}", "red")
    if folders:
        sweep_page = sweep.path / "report.html"
        write_whole(sweep_page, page(list(map(read_up_to_date, folders.values()))))
        terminal.say(
            f"Report: {sweep_page}\nThe runs are in {checked.outputs}{os.sep}, and `ui` shows them in MLflow."
        )
    return min((outcome.code for outcome in outcomes if outcome.code), default=Exit.DONE)


def _launch_jobs(command: Command, arguments: Arguments, checked: Checked) -> list[Outcome]:
    """An outcome for the jobs that left none, as when a scheduler kills one."""
    try:
        _launch(lambda config: command.run(config), arguments, checked.overrides)
    except Exception as error:
        if isinstance(error, UsageError) or not arguments.launcher:
            raise
        cause = " ".join(str(error).split())[:400]
        cure = "Once the others have ended, the same command goes on from here."
        return [Outcome(label="the launcher", code=Exit.INCOMPLETE, error=f"{cause}\n{cure}")]
    return []


def _stopped_sweep(checked: Checked, key: str) -> Sweep | None:
    """The sweep to take runs over from. `resume=` names it by any of its runs."""
    for whole in {"reuse", "resume", "budget"} & set(checked.swept_keys):
        raise UsageError(f"{whole}= holds for the whole sweep, and takes one value.")
    chosen = checked.configs[0] | {override.key: override.values()[0] for override in checked.overrides}
    sweeps = checked.outputs / "sweeps"
    if not chosen["resume"]:
        return None if chosen["reuse"] == "none" else Sweep.last_stopped(sweeps, key)
    name = RunFolder.find(chosen["resume"], checked.outputs).result().sweep
    if name is None or sweeps / name not in stamped_with(sweeps, key):
        raise UsageError(f"{chosen['resume']} is not a run of this sweep. Add resume= to the same command.")
    return Sweep(sweeps / name)


def _conclude_run(outcome: Outcome) -> Exit:
    results = [RunFolder(path).result() for path in outcome.folders]
    if len(results) == 1 and (results[0].intervals or not outcome.error):
        terminal.show_run(results[0])
    if outcome.error:
        terminal.notice(f"error: {outcome.error}", "red")
    for path in outcome.folders:
        terminal.say(f"Saved in {path}, with report.html")
    return outcome.code


def _launch(
    task: Callable[[DictConfig], object], arguments: Arguments, overrides: Sequence[Override]
) -> None:
    flags = set(arguments.flags)
    if {"--config-path", "-cp"} & flags:
        raise UsageError("--config-path would hide our configs. Add a folder with --config-dir.")
    app = hydra.main(config_path=str(search.OURS), config_name="config", version_base="1.3")(task)
    with (
        explained(),
        patch.object(sys, "argv", ["runner", *map(str, overrides), *arguments.flags]),
        patch.dict(os.environ, HYDRA_FULL_ERROR="1"),  # so that Hydra raises, instead of exiting
        # Python 3.14 rejects the lazy help text of one of Hydra's flags.
        patch.object(argparse.ArgumentParser, "_check_help", lambda *_: None, create=True),
        # Hydra would compose once more for the mode, which the flags now say, and list groups that
        # our help doesn't show.
        patch.object(Hydra, "get_mode", return_value=None),
        patch.object(Hydra, "format_config_groups", return_value="") if flags & OUR_HELP else nullcontext(),
    ):
        app()
