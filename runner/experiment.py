"""The single runner: build the parts, run the items, write, track."""

import asyncio
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from runner.analysis.estimates import roll_up, score_interval
from runner.benchmarks.base import Benchmark
from runner.config.building import Settings, build
from runner.environment import environment
from runner.errors import UsageError, describe
from runner.models.base import TRIAL, Item, Model, Trial, abilities
from runner.protocol import digest
from runner.records import ModelRecord, Result, Sample, Usage
from runner.report.progress import progress
from runner.store import RunFolder
from runner.tracker import Tracker


@dataclass
class Experiment:
    config: dict[str, Any]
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
            raise UsageError(f"{model.name} can't {min(lacking)}, which this benchmark's scoring needs.")
        protocol = {
            "benchmark": benchmark.name,
            "version": benchmark.version,
            "seed": settings.seed,
            "items": len(benchmark.items()),
            **benchmark.protocol(),
        }
        design, identity = benchmark.design(), model.identity()
        shots = f" {protocol['shots']}-shot" if "shots" in protocol else ""
        result = Result(
            name=f"{Path(model.name).name} {benchmark.name}{shots}",
            date=datetime.now(UTC).isoformat(timespec="seconds"),
            benchmark=benchmark.name,
            experiment=settings.experiment or benchmark.name,
            model=ModelRecord(name=model.name, hash=digest(identity), identity=identity),
            protocol=protocol,
            fingerprint=digest(protocol),
            repeats=settings.repeats,
            environment=environment(),
            design=design,
        )
        return cls(config, model, benchmark, result)

    def run(self, folder: RunFolder, tracker: Tracker) -> None:
        """However this ends, the folder and MLflow say how."""
        result = self.result
        folder.lock.acquire()
        try:
            for name, text in self.benchmark.inputs().items():
                folder.write(name, text)
            tracker.sync(folder.path)
            self._conclude(asyncio.run(self._ask_all(folder)), folder)
        except KeyboardInterrupt:
            result.status = "interrupted"
            raise
        except BaseException as error:
            result.status, result.error = "failed", describe(error)
            raise
        finally:
            folder.save(result)
            folder.lock.release()
            tracker.sync(folder.path)

    async def _ask_all(self, folder: RunFolder) -> list[Sample]:
        work = [(item, repeat) for item in self.benchmark.items() for repeat in range(self.result.repeats)]
        samples: list[Sample] = []
        with folder.appending() as append, progress(self.result.name, len(work)) as advance:

            def keep(sample: Sample) -> None:
                append(sample)
                samples.append(sample)
                advance()

            async with self.model.loaded():
                started, waiting = time.perf_counter(), iter(work)
                try:
                    async with asyncio.TaskGroup() as workers:
                        for _ in range(min(self.model.concurrency, len(work))):
                            workers.create_task(self._work_through(waiting, keep))
                except ExceptionGroup as errors:
                    raise errors.exceptions[0] from None
                finally:
                    self.result.environment |= self.model.environment()
                self.result.metrics["seconds"] = time.perf_counter() - started
        return samples

    async def _work_through(self, work: Iterator[tuple[Item, int]], keep: Callable[[Sample], None]) -> None:
        for item, repeat in work:
            TRIAL.set(Trial(item, repeat, item.reference))
            sample = await self.benchmark.run(item, self.model)
            sample.repeat, sample.groups = repeat, item.groups
            keep(sample)
            await asyncio.sleep(0)  # a model that never waits would keep Ctrl-C out

    def _conclude(self, samples: list[Sample], folder: RunFolder) -> None:
        result = self.result
        errors = sum(sample.status == "error" for sample in samples)
        usage = Usage.total(sample.usage for sample in samples)
        result.metrics |= {"samples": len(samples), "errors": errors, **usage.model_dump()}
        if errors:
            result.status, result.error = "incomplete", f"{errors} of {len(samples)} samples are errors."
            return
        estimates = roll_up(samples, result.design)
        result.intervals = {key: score_interval(estimate) for key, estimate in estimates.items()}
        result.metrics = {key: estimate.mean for key, estimate in estimates.items()} | result.metrics
        for key in result.intervals.keys() & result.design.headlines:
            result.metrics[f"{key}_low"], result.metrics[f"{key}_high"] = result.intervals[key]
        findings = self.benchmark.review(samples, result)
        result.metrics |= findings.metrics
        result.warnings += findings.warnings
        for name, text in findings.files.items():
            folder.write(name, text)
        result.status = "finished"
