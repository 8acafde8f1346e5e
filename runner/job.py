"""One job, as Hydra launches it: in this process or another, alone or in a sweep."""

from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from runner import head_to_head, resuming, sitting
from runner.config.arguments import ROLES, tidy
from runner.config.building import Settings, resolve
from runner.errors import UsageError, describe, exit_code
from runner.experiment import Experiment
from runner.gating import read_hypothesis
from runner.launching import Origin, until_called_off
from runner.models.budget import Purse
from runner.protocol import digest
from runner.report import terminal
from runner.sitting import Sitting
from runner.store import RunFolder, work_key
from runner.sweep import Outcome, Sweep
from runner.tracker import close_trackers

NAMED_KEYS = ("model", "model.name", "baseline", "benchmark", "shots")  # a run's name has these already


@dataclass
class Command:
    """What a job needs to know of the command that it is part of."""

    outputs: Path
    abilities: frozenset[str]  # those that all its models have
    partial_keys: frozenset[str]
    swept_keys: tuple[str, ...]
    jobs: int
    sweep: Sweep | None
    origin: Origin = field(default_factory=Origin)
    purse: Purse | None = field(default=None, init=False)
    begun: list[RunFolder] = field(default_factory=list, init=False)  # before a scheduler restarted this job

    def run(self, composed: DictConfig) -> Outcome:
        """A failure is an outcome, so that a sweep goes on."""
        terminal.show_log()
        afar = None if self.origin.is_here() else self.sweep
        if afar:
            self.origin.enter(afar.path)
        outcome = Outcome(label=self._label(composed))
        try:
            with until_called_off(afar) if afar else nullcontext():
                self._run(resolve(composed, self.partial_keys), outcome)
        except Exception as error:
            outcome.code, outcome.error = exit_code(error), describe(error)
        if afar:
            close_trackers()  # this process may be killed next. The command sends whatever they could not.
        if self.sweep:
            self.sweep.record(HydraConfig.get().job.num, outcome)
            terminal.show_job(outcome.label, outcome.error, outcome.same_as)
        return outcome

    def _run(self, config: dict[str, Any], outcome: Outcome) -> None:
        file, baseline = Settings.of(config).hypothesis, config.pop("baseline", None)
        if file and not baseline:
            raise UsageError("hypothesis= needs a baseline= to hold the model to.")
        hypothesis = read_hypothesis(Path(file)) if file else None
        sides = [config, *([config | {"model": baseline}] if baseline else [])]
        experiments = [Experiment.prepare(side, self.abilities) for side in sides]
        if hypothesis:
            head_to_head.check(hypothesis, *experiments)
        for side, other in enumerate(reversed(experiments)) if baseline else ():
            experiments[side].result.pairing = digest([side, other.result.model.hash])
        if self.sweep and not self._join_sweep(self.sweep, experiments, outcome):
            return

        with ExitStack() as held:
            folders, sittings = [], []
            for experiment, earlier in zip(experiments, self._earlier_runs(experiments), strict=True):
                folder = earlier or RunFolder.create(self.outputs, experiment.result)
                held.callback(folder.lock.release)
                folders.append(folder)
                if self.sweep:
                    self.sweep.note_run(self._key(experiment), folder, taken_over=earlier is not None)
                if earlier and earlier.result().status == "finished":
                    terminal.notice(f"{experiment.result.name} is already finished, in {folder.path}.")
                else:
                    sittings.append(self._sitting(experiment, folder, resumed=earlier is not None))
            outcome.folders = [folder.path for folder in folders]
            for experiment, other_folder in (
                zip(experiments, reversed(folders), strict=True) if baseline else ()
            ):
                experiment.result.partner = other_folder.path.name
            if sittings:
                self._carry_out(sittings, resumable=all(experiment.pinned() for experiment in experiments))
        if baseline:
            outcome.code = head_to_head.conclude(folders[0], folders[1], hypothesis, self._track)

    def _track(self, folder: Path) -> None:
        self.origin.track(self.outputs, folder)

    def _key(self, experiment: Experiment) -> str:
        """A swept concurrency changes no answer, but its timings are what the user is after."""
        settings = [name.partition(".")[2] for name in self.swept_keys if name.startswith("model.")]
        return digest([work_key(experiment.result), *map(experiment.config["model"].get, settings)])

    def _join_sweep(self, sweep: Sweep, experiments: list[Experiment], outcome: Outcome) -> bool:
        """False if another job does the same work."""
        claimant = f"{HydraConfig.get().job.num} {outcome.label}"
        holder = sweep.claim(self._key(experiments[0]), claimant)
        if holder == claimant:
            earlier = filter(None, (sweep.earlier_run(self._key(each)) for each in experiments))
            self.begun = list(filter(sweep.keeps, earlier))
        elif holder:
            outcome.same_as = holder.partition(" ")[2]
        unnamed = [part for part in outcome.label.split("  ") if part.partition("=")[0] not in NAMED_KEYS]
        for result in (experiment.result for experiment in experiments):
            result.sweep, result.name = sweep.path.name, " ".join([result.name, *unnamed]).strip()
        return outcome.same_as is None

    def _sitting(self, experiment: Experiment, folder: RunFolder, resumed: bool) -> Sitting:
        result, settings = experiment.result, experiment.settings
        stored = resuming.stored_answers(self.outputs, result) if settings.reuse == "all" else {}
        if stored and not experiment.pinned():
            result.warnings.append("reuse=all trusts that the model behind this name hasn't changed.")
        if resumed:
            earlier = folder.result()
            result.date, result.metrics = earlier.date, {"seconds": earlier.metrics.get("seconds", 0)}
            result.sweep = result.sweep or earlier.sweep
            terminal.notice(f"Resuming {folder.path}.", "")
        return Sitting(experiment, folder, self._track, self._purse(settings.budget), stored)

    def _carry_out(self, sittings: list[Sitting], resumable: bool) -> None:
        try:
            sitting.run(sittings)
        except BaseException:
            first = sittings[0].experiment
            if first.result.metrics.get("samples") or first.result.status != "failed":
                by_itself = resumable and first.settings.reuse != "none"
                terminal.notice(resuming.how_to_resume(sittings[0].folder.path, by_itself), "")
            raise

    def _earlier_runs(self, experiments: list[Experiment]) -> list[RunFolder | None]:
        """The runs that this job continues, locked. Head to head, either one brings its partner."""
        settings = experiments[0].settings
        if settings.resume and not self.sweep:
            found = resuming.named(settings.resume, self.outputs, [each.result for each in experiments])
        else:
            found = list(map(self._stopped_run, experiments))
        found = resuming.with_partner(found)
        if any(found) and not (settings.resume or self.begun or all(each.pinned() for each in experiments)):
            for folder in filter(None, found):
                folder.lock.release()
            advice = resuming.how_to_resume(folder.path, pinned=False)
            terminal.notice(f"Starting afresh, though this was begun before. {advice}", "yellow")
            return [None] * len(found)
        return found

    def _stopped_run(self, experiment: Experiment) -> RunFolder | None:
        folder = self.sweep.earlier_run(self._key(experiment)) if self.sweep else None
        if folder and resuming.take(folder):
            return folder
        if experiment.settings.reuse == "none" or experiment.settings.resume:
            return None
        return resuming.last_stopped(self.outputs, experiment.result, self.sweep)

    def _purse(self, budget: float | None) -> Purse | None:
        if budget and self.purse is None:
            calls = (call for folder in self.begun for call in folder.call_lines.read() if not call.reused)
            spent = sum(call.usage.cost or 0 for call in calls)
            # Jobs in other processes can't share a purse, so each gets its part.
            self.purse = Purse(budget if self.origin.is_here() else budget / self.jobs, spent)
        return self.purse

    def _label(self, composed: DictConfig) -> str:
        typed = {o.key: o.values()[0] for o in tidy(HydraConfig.get().overrides.task).overrides}
        for key in ROLES:
            if str(typed.get(key)).startswith("hf-"):
                typed[key] = composed[key].name
        return "  ".join(f"{key}={typed[key]}" for key in self.swept_keys)
