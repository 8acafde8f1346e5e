"""One job, as Hydra launches it: in this process or another, alone or in a sweep."""

from dataclasses import dataclass, field
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from runner import resuming
from runner.config.arguments import tidy
from runner.config.building import resolve
from runner.errors import describe, exit_code
from runner.experiment import Experiment
from runner.models.budget import Purse
from runner.protocol import digest
from runner.report import terminal
from runner.store import RunFolder, work_key
from runner.sweep import Outcome, Sweep
from runner.tracker import tracker_for

NAMED_KEYS = ("model", "model.name", "benchmark", "shots")  # a run's name has these already


@dataclass
class Command:
    """What a job needs to know of the command that it is part of."""

    outputs: Path
    abilities: frozenset[str]  # those that all its models have
    partial_keys: frozenset[str]
    swept_keys: tuple[str, ...]
    jobs: int
    sweep: Sweep | None
    purse: Purse | None = field(default=None, init=False)

    def run(self, composed: DictConfig) -> Outcome:
        """A failure is an outcome, so that a sweep goes on."""
        terminal.show_log()
        outcome = Outcome(label=self._label(composed))
        try:
            self._run(Experiment.prepare(resolve(composed, self.partial_keys), self.abilities), outcome)
        except Exception as error:
            outcome.code, outcome.error = exit_code(error), describe(error)
        if self.sweep:
            self.sweep.record(HydraConfig.get().job.num, outcome)
            terminal.show_job(outcome.label, outcome.error, outcome.same_as)
        return outcome

    def _run(self, experiment: Experiment, outcome: Outcome) -> None:
        result, key = experiment.result, work_key(experiment.result)
        if self.sweep:
            # A swept concurrency changes no answer, but its timings are what the user is after.
            settings = [name.partition(".")[2] for name in self.swept_keys if name.startswith("model.")]
            key = digest([key, *map(experiment.config["model"].get, settings)])
            outcome.same_as = self.sweep.claim(key, outcome.label)
            if outcome.same_as is not None:
                return
            result.sweep = self.sweep.path.name
            unnamed = [part for part in outcome.label.split("  ") if part.partition("=")[0] not in NAMED_KEYS]
            result.name = " ".join([result.name, *unnamed]).strip()

        earlier = self._earlier_run(experiment, key)
        folder = earlier or RunFolder.create(self.outputs, result)
        outcome.folder = folder.path
        try:
            if self.sweep:
                self.sweep.note_run(key, folder, taken_over=earlier is not None)
            if earlier and earlier.result().status == "finished":
                terminal.notice(f"{result.name} is already finished, in {folder.path}.")
            else:
                self._carry_out(experiment, folder, resumed=earlier is not None)
        finally:
            folder.lock.release()

    def _carry_out(self, experiment: Experiment, folder: RunFolder, resumed: bool) -> None:
        result, settings, pinned = experiment.result, experiment.settings, experiment.pinned()
        stored = resuming.stored_answers(self.outputs, result) if settings.reuse == "all" else {}
        if stored and not pinned:
            result.warnings.append("reuse=all trusts that the model behind this name hasn't changed.")
        if resumed:
            earlier = folder.result()
            result.date, result.metrics = earlier.date, {"seconds": earlier.metrics.get("seconds", 0)}
            result.sweep = result.sweep or earlier.sweep
            terminal.notice(f"Resuming {folder.path}.", "")
        try:
            experiment.run(folder, tracker_for(self.outputs), self._purse(settings.budget), stored)
        except BaseException:
            if result.metrics.get("samples") or result.status != "failed":
                terminal.notice(resuming.how_to_resume(folder.path, pinned and settings.reuse != "none"), "")
            raise

    def _earlier_run(self, experiment: Experiment, key: str) -> RunFolder | None:
        """The run that this job continues, locked."""
        settings, result = experiment.settings, experiment.result
        if settings.resume and not self.sweep:
            return resuming.named(settings.resume, self.outputs, result)
        folder = self.sweep.earlier_run(key) if self.sweep else None
        if folder and not resuming.take(folder):
            folder = None
        if folder is None and settings.reuse != "none" and not settings.resume:
            folder = resuming.last_stopped(self.outputs, result, self.sweep)
        if folder and not (experiment.pinned() or settings.resume):
            folder.lock.release()
            advice = resuming.how_to_resume(folder.path, pinned=False)
            terminal.notice(f"Starting afresh, though this was begun before. {advice}", "yellow")
            return None
        return folder

    def _purse(self, budget: float | None) -> Purse | None:
        if budget and self.purse is None:
            # Jobs in other processes can't share a purse, so each gets its part.
            together = not self.sweep or "BasicLauncher" in HydraConfig.get().launcher._target_
            self.purse = Purse(budget if together else budget / self.jobs)
        return self.purse

    def _label(self, composed: DictConfig) -> str:
        typed = {o.key: o.values()[0] for o in tidy(HydraConfig.get().overrides.task).overrides}
        for key in ("model", "judge"):
            if str(typed.get(key)).startswith("hf-"):
                typed[key] = composed[key].name
        return "  ".join(f"{key}={typed[key]}" for key in self.swept_keys)
