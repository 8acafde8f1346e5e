"""One job, as Hydra launches it: in this process or another, alone or in a sweep."""

from dataclasses import dataclass
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig

from runner.config.arguments import tidy
from runner.config.building import resolve
from runner.errors import Exit, describe, exit_code
from runner.experiment import Experiment
from runner.protocol import digest
from runner.report import terminal
from runner.store import RunFolder
from runner.sweep import Outcome, Sweep
from runner.tracker import tracker_for


@dataclass(frozen=True)
class Command:
    """What a job needs to know of the command that it is part of."""

    outputs: Path
    abilities: frozenset[str]  # those that all its models have
    partial_keys: frozenset[str]
    swept_keys: tuple[str, ...]
    sweep: Sweep | None

    def run(self, composed: DictConfig) -> Outcome:
        """A failure is an outcome, so that a sweep goes on."""
        outcome = Outcome(label=self._label(composed))
        try:
            self._run(composed, outcome)
        except Exception as error:
            outcome.code, outcome.error = exit_code(error), describe(error)
        if self.sweep:
            self.sweep.record(HydraConfig.get().job.num, outcome)
            terminal.show_job(outcome.label, outcome.error, outcome.same_as)
        return outcome

    def _run(self, composed: DictConfig, outcome: Outcome) -> None:
        experiment = Experiment.prepare(resolve(composed, self.partial_keys), self.abilities)
        result = experiment.result
        if self.sweep:
            outcome.same_as = self.sweep.claim(_effect(experiment), outcome.label)
            if outcome.same_as is not None:
                return
            result.sweep = self.sweep.path.name
            unnamed = [part for part in outcome.label.split("  ") if part.partition("=")[0] not in NAMED_KEYS]
            result.name = " ".join([result.name, *unnamed]).strip()
        folder = RunFolder.create(self.outputs, result, experiment.config)
        outcome.folder = folder.path
        experiment.run(folder, tracker_for(self.outputs))
        if result.status != "finished":
            outcome.code, outcome.error = Exit.INCOMPLETE, result.error

    def _label(self, composed: DictConfig) -> str:
        typed = {o.key: o.values()[0] for o in tidy(HydraConfig.get().overrides.task).overrides}
        if str(typed.get("model")).startswith("hf-"):
            typed["model"] = composed.model.name
        return "  ".join(f"{key}={typed[key]}" for key in self.swept_keys)


NAMED_KEYS = ("model", "benchmark", "shots")  # a run's name has these already


def _effect(experiment: Experiment) -> str:
    """The same for two jobs that would do the same work."""
    result = experiment.result
    # The identity holds the dtype that `auto` came to.
    model = {key: value for key, value in experiment.config["model"].items() if key != "dtype"}
    return digest([result.fingerprint, result.model.hash, model, result.repeats, result.experiment])
