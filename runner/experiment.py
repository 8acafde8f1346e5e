"""Builds an experiment's parts from its config, and checks them. `sitting.py` runs it."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from runner.benchmarks.base import Benchmark
from runner.config.building import Settings, build
from runner.environment import environment
from runner.errors import UsageError
from runner.frozen import verify
from runner.models.base import Model, abilities
from runner.models.budget import require_prices
from runner.protocol import digest
from runner.records import ModelRecord, Result

MOST_SAMPLES = 2_000_000  # they are held in memory
UNFROZEN_TEST = (
    "This is the test split, without a frozen protocol. `freeze` one before you look at test scores."
)


@dataclass
class Experiment:
    config: dict[str, Any]
    settings: Settings
    model: Model
    benchmark: Benchmark
    result: Result

    @classmethod
    def prepare(cls, config: dict[str, Any], shared_abilities: frozenset[str]) -> "Experiment":
        """Check the config, then the data, and only then look at the model. No weights are loaded."""
        settings = Settings.of(config)
        model: Model = build(config["model"], "model")
        benchmark: Benchmark = build(config["benchmark"], "benchmark")
        benchmark.prepare(shared_abilities)
        repeats = settings.repeats or benchmark.default_repeats
        if (samples := len(benchmark.items()) * repeats) > MOST_SAMPLES:
            raise UsageError(f"This run has {samples:,} samples, and the limit is {MOST_SAMPLES:,}.")
        if lacking := benchmark.needs() - abilities(type(model)):
            cure = (
                "scoring=generate reads its replies instead" if "score" in lacking else "try scoring=letter"
            )
            raise UsageError(f"{model.name} can't {min(lacking)}, which this scoring needs; {cure}.")
        for role, paying in ({"model": model} | benchmark.helpers()).items() if settings.budget else ():
            require_prices(paying, role)
        protocol = protocol_of(benchmark, settings.seed)
        frozen = verify(config, protocol)
        identity = model.identity()
        shots = f" {protocol['shots']}-shot" if "shots" in protocol else ""
        result = Result(
            name=f"{Path(model.name).name} {benchmark.name}{shots}",
            date=datetime.now(UTC).isoformat(timespec="milliseconds"),
            benchmark=benchmark.name,
            experiment=settings.experiment or benchmark.name,
            model=ModelRecord(name=model.name, hash=digest(identity), identity=identity, paid=model.paid()),
            protocol=protocol,
            fingerprint=digest(protocol),
            frozen=frozen,
            repeats=repeats,
            environment=environment() | benchmark.environment(),
            design=benchmark.design(),
        )
        if protocol.get("split") == "test" and not frozen:
            result.tags["unfrozen_test"] = "true"
            result.warnings.append(UNFROZEN_TEST)
        return cls(config, settings, model, benchmark, result)

    def pinned(self) -> bool:
        return all(model.pinned() for model in (self.model, *self.benchmark.helpers().values()))


def protocol_of(benchmark: Benchmark, seed: int) -> dict[str, Any]:
    """All that the fingerprint covers."""
    heading = {"benchmark": benchmark.name, "version": benchmark.version, "seed": seed}
    return heading | {"items": len(benchmark.items())} | benchmark.protocol()
