"""The single runner: works through the items of one experiment, or of two head to head; writes; tracks."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from runner.conclusion import account, conclude
from runner.errors import Stopped, describe
from runner.experiment import Experiment
from runner.history import note_scoring
from runner.models.base import TRIAL, Item, Model, Trial, Unanswered
from runner.models.budget import Budgeted, Purse
from runner.models.ledger import Ledgered, by_key
from runner.protocol import digest, seeded_rank
from runner.records import Call, Run, Sample
from runner.report.page import run_files
from runner.report.progress import progress
from runner.store import RunFolder


@dataclass
class Sitting:
    """An experiment at work in its folder. It does whatever the folder doesn't hold yet."""

    experiment: Experiment
    folder: RunFolder
    track: Callable[[Path], None]
    purse: Purse | None
    stored: Mapping[str, Call]  # other runs' answers that it may use

    @contextmanager
    def recording(self) -> Iterator[None]:
        """However it ends, the folder and MLflow say how."""
        folder, result, benchmark = self.folder, self.experiment.result, self.experiment.benchmark
        self._earlier, calls = folder.samples(), folder.call_lines.read()
        self._own = by_key(calls)
        samples = [sample for sample in self._earlier if sample.status != "error"]
        try:
            folder.save_config(self.experiment.config)
            folder.save(result)
            self.track(folder.path)
            folder.write_all(benchmark.inputs())
            with (
                folder.sample_lines.appending(samples) as self._keep,
                folder.call_lines.appending(calls) as self._note,
            ):
                yield
            folder.write_all(conclude(result, benchmark, samples))
            if result.status == "finished":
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
            folder.write_all(run_files(Run(result, samples)))
            self.track(folder.path)

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        model, benchmark, result = self.experiment.model, self.experiment.benchmark, self.experiment.result
        helpers = benchmark.helpers()
        async with AsyncExitStack() as models:
            for each in (model, *helpers.values()):
                await models.enter_async_context(each.loaded())
            started = time.perf_counter()
            try:
                await benchmark.begin({role: self._wrapped(role, each) for role, each in helpers.items()})
                result.design = benchmark.design() if helpers else result.design
                self._model, self._slots = self._wrapped("model", model), asyncio.Semaphore(model.concurrency)
                yield
            finally:
                result.metrics["seconds"] = result.metrics.get("seconds", 0) + time.perf_counter() - started
                result.environment |= model.environment()

    def left_to_do(self) -> list[tuple[Item, int]]:
        """Earlier errors go last, where they can't hold up the rest."""
        statuses = {(sample.id, sample.repeat): sample.status for sample in self._earlier}
        repeats = range(self.experiment.result.repeats)
        work = [(item, repeat) for item in self.experiment.benchmark.items() for repeat in repeats]
        return [w for status in (None, "error") for w in work if statuses.get((w[0].id, w[1])) == status]

    async def ask(self, item: Item, repeat: int) -> None:
        TRIAL.set(trial := Trial(item, repeat, item.reference))
        try:
            async with self._slots:
                sample = await self.experiment.benchmark.run(item, self._model)
        except Unanswered as failure:
            sample = Sample(id=item.id, status="error", reason=str(failure), usage=failure.usage)
        sample.repeat, sample.groups, sample.answered_by = repeat, item.groups, list(trial.answered_by)
        self._keep(sample)

    def _wrapped(self, role: str, model: Model) -> Model:
        paying = Budgeted(model, self.purse) if self.purse and model.paid() else model
        may_store = self.experiment.benchmark.may_store
        return Ledgered(paying, digest(model.identity()), self._note, self._own, self.stored, may_store, role)


def run(sittings: Sequence[Sitting]) -> None:
    with ExitStack() as recordings:
        for sitting in sittings:
            recordings.enter_context(sitting.recording())
        asyncio.run(_work_through(sittings))
    for result in (sitting.experiment.result for sitting in sittings):
        if result.error:
            raise Stopped(f"{result.name}: {result.error}" if len(sittings) > 1 else result.error)


async def _work_through(sittings: Sequence[Sitting]) -> None:
    experiments = [sitting.experiment for sitting in sittings]
    async with AsyncExitStack() as loaded:
        for sitting in sittings:
            await loaded.enter_async_context(sitting.loaded())
        work = _work_list(sittings)
        total, waiting = sum(len(e.benchmark.items()) * e.result.repeats for e in experiments), iter(work)
        with progress(" vs ".join(e.result.name for e in experiments), total, total - len(work)) as advance:

            async def worker() -> None:
                for sitting, item, repeat in waiting:
                    await sitting.ask(item, repeat)
                    advance()
                    await asyncio.sleep(0)  # a model that never waits would keep Ctrl-C out

            try:
                async with asyncio.TaskGroup() as workers:
                    for _ in range(min(sum(e.model.concurrency for e in experiments), len(work))):
                        workers.create_task(worker())
            except ExceptionGroup as errors:
                raise errors.exceptions[0] from None


def _work_list(sittings: Sequence[Sitting]) -> list[tuple[Sitting, Item, int]]:
    """Head to head, the items are shuffled and each goes to both at once, so outages hit both alike."""
    work = [
        (side, item, repeat) for side, sitting in enumerate(sittings) for item, repeat in sitting.left_to_do()
    ]
    if len(sittings) > 1:
        seed = sittings[0].experiment.settings.seed
        scored = set(sittings[0].experiment.result.design.items())
        # Items outside the score are checks of the set-up, and stay first.
        work.sort(
            key=lambda w: (
                w[1].id in scored,
                seeded_rank(seed, f"{w[1].id} {w[2]}"),
                seeded_rank(seed, f"{w[1].id} {w[2]} {w[0]}"),
            )
        )
    return [(sittings[side], item, repeat) for side, item, repeat in work]
