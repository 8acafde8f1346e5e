"""The single runner: build the parts, run the items, write, track."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from runner.benchmarks.base import Benchmark
from runner.conclusion import account, conclude
from runner.config.building import Settings, build
from runner.environment import environment
from runner.errors import Stopped, UsageError, describe
from runner.frozen import verify
from runner.history import note_scoring
from runner.models.base import TRIAL, Item, Model, Trial, Unanswered, abilities
from runner.models.budget import Budgeted, Purse, require_prices
from runner.models.ledger import Ledgered, by_key
from runner.protocol import digest
from runner.records import Call, ModelRecord, Result, Run, Sample
from runner.report.page import run_files
from runner.report.progress import progress
from runner.store import RunFolder
from runner.tracker import Tracker

UNFROZEN_TEST = (
    "This is the test split, without a frozen protocol. `freeze` one before you look at test scores."
)

Work = list[tuple[Item, int]]
Keep = Callable[[Sample], None]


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
            repeats=settings.repeats or benchmark.default_repeats,
            environment=environment() | benchmark.environment(),
            design=benchmark.design(),
        )
        if protocol.get("split") == "test" and not frozen:
            result.tags["unfrozen_test"] = "true"
            result.warnings.append(UNFROZEN_TEST)
        return cls(config, settings, model, benchmark, result)

    def pinned(self) -> bool:
        return all(model.pinned() for model in (self.model, *self.benchmark.helpers().values()))

    def run(
        self, folder: RunFolder, tracker: Tracker, purse: Purse | None, stored: Mapping[str, Call]
    ) -> None:
        """Do whatever the folder doesn't hold yet. However this ends, the folder and MLflow say how."""
        result, earlier, calls = self.result, folder.samples(), folder.call_lines.read()
        samples = [sample for sample in earlier if sample.status != "error"]
        try:
            folder.save_config(self.config)
            folder.save(result)
            tracker.sync(folder.path)
            for name, text in self.benchmark.inputs().items():
                folder.write(name, text)
            with folder.sample_lines.appending(samples) as keep, folder.call_lines.appending(calls) as write:
                own = by_key(calls)

                def wrapped(role: str, model: Model) -> Model:
                    paying = Budgeted(model, purse) if purse and model.paid() else model
                    return Ledgered(
                        paying, digest(model.identity()), write, own, stored, self.benchmark.may_store, role
                    )

                asyncio.run(self._carry_out(wrapped, earlier, keep))
            for name, text in conclude(result, self.benchmark, samples).items():
                folder.write(name, text)
            result.protocols_tried = note_scoring(folder.path.parent, result)
        except KeyboardInterrupt:
            result.status = "interrupted"
            raise
        except BaseException as error:
            result.status = "incomplete" if isinstance(error, Stopped) else "failed"
            result.error = describe(error)
            raise
        finally:
            account(result, samples, calls)
            folder.save(result)
            for name, text in run_files(Run(result, samples)).items():
                folder.write(name, text)
            tracker.sync(folder.path)

    def _work(self, earlier: list[Sample]) -> Work:
        """What is left to do. Earlier errors go last, where they can't hold up the rest."""
        statuses = {(sample.id, sample.repeat): sample.status for sample in earlier}
        work = [(item, repeat) for item in self.benchmark.items() for repeat in range(self.result.repeats)]
        return [w for status in (None, "error") for w in work if statuses.get((w[0].id, w[1])) == status]

    async def _carry_out(
        self, wrapped: Callable[[str, Model], Model], earlier: list[Sample], keep: Keep
    ) -> None:
        result, helpers = self.result, self.benchmark.helpers()
        async with AsyncExitStack() as loaded:
            for model in (self.model, *helpers.values()):
                await loaded.enter_async_context(model.loaded())
            started = time.perf_counter()
            try:
                await self.benchmark.begin({role: wrapped(role, model) for role, model in helpers.items()})
                result.design = self.benchmark.design() if helpers else result.design
                await self._ask_all(self._work(earlier), wrapped("model", self.model), keep)
            finally:
                result.metrics["seconds"] = result.metrics.get("seconds", 0) + time.perf_counter() - started
                result.environment |= self.model.environment()

    async def _ask_all(self, work: Work, model: Model, keep: Keep) -> None:
        total, waiting = len(self.benchmark.items()) * self.result.repeats, iter(work)
        with progress(self.result.name, total, total - len(work)) as advance:

            async def work_through() -> None:
                for item, repeat in waiting:
                    keep(await self._ask(item, repeat, model))
                    advance()
                    await asyncio.sleep(0)  # a model that never waits would keep Ctrl-C out

            try:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(min(self.model.concurrency, len(work))):
                        workers.create_task(work_through())
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None

    async def _ask(self, item: Item, repeat: int, model: Model) -> Sample:
        TRIAL.set(Trial(item, repeat, item.reference))
        try:
            sample = await self.benchmark.run(item, model)
        except Unanswered as failure:
            sample = Sample(id=item.id, status="error", reason=str(failure), usage=failure.usage)
        sample.repeat, sample.groups = repeat, item.groups
        return sample


def protocol_of(benchmark: Benchmark, seed: int) -> dict[str, Any]:
    """All that the fingerprint covers."""
    heading = {"benchmark": benchmark.name, "version": benchmark.version, "seed": seed}
    return heading | {"items": len(benchmark.items())} | benchmark.protocol()
