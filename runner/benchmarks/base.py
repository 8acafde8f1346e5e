"""What a benchmark is."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, ClassVar, Protocol

from pydantic import BeforeValidator, Field

from runner.models.base import Item, Model
from runner.protocol import digest
from runner.records import Cell, Design, Result, Rollup, Sample

# One name, or a list of them.
Names = Annotated[
    list[str], Field(min_length=1), BeforeValidator(lambda v: v if isinstance(v, list) else [v])
]


@dataclass
class Findings:
    """What a benchmark adds to the scores."""

    metrics: dict[str, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    highlights: dict[str, dict[str, str]] = field(default_factory=dict)

    def show(self, heading: str, form: str, metrics: dict[str, float]) -> None:
        """Add metrics that the terminal and the report show too."""
        self.metrics |= metrics
        for key in metrics:
            self.highlights.setdefault(heading, {})[key] = form


class Benchmark(Protocol):
    """Subclass this and add `items` and `run`."""

    name: str
    version: int = 1  # raised whenever the marking changes
    default_repeats: int = 1
    local_keys: ClassVar[tuple[str, ...]] = ("data",)  # say where the data is, so a protocol leaves them open

    def prepare(self, abilities: frozenset[str], /) -> None:
        """Read and check the data. `abilities` are those that every model of the command has."""

    def needs(self) -> frozenset[str]:
        """The abilities that `run` uses."""
        return frozenset()

    def helpers(self) -> dict[str, Model]:
        """Other models that it uses, by role, such as a judge. Their usage is counted apart."""
        return {}

    async def begin(self, helpers: Mapping[str, Model]) -> None:
        """Gets them loaded, and under the budget, before any item runs. It may yet drop items."""

    def items(self) -> Sequence[Item]: ...

    async def run(self, item: Any, model: Model) -> Sample: ...

    def protocol(self) -> dict[str, Any]:
        """What is asked and how it is marked, without paths. `data` is the digest of the items."""
        return {"data": digest([asdict(item) for item in self.items()])}

    def design(self) -> Design:
        items = [item.id for item in self.items()]
        return Design(
            cells={"all": Cell(items=items, stratum="all", source=self.protocol().get("data"))},
            rollups={"accuracy": Rollup(weights={"all": 1.0})},
            headlines=["accuracy"],
        )

    def settled(self) -> dict[str, Any]:
        """What the open values of its config came to, for `freeze`."""
        return {}

    def texts(self) -> dict[str, tuple[str, tuple[str, ...]]]:
        """Each item's question and options, for `contamination`."""
        return {}

    def cells_with_texts(self) -> dict[str, Cell]:
        """The cells that a search for `texts` covers."""
        return self.design().cells

    def environment(self) -> dict[str, Any]:
        return {}

    def may_store(self, answer: dict[str, Any]) -> bool:
        """Whether a model's answer may be kept word for word, to serve again."""
        return True

    def inputs(self) -> dict[str, str]:
        """Files to keep with the run from its start, by name."""
        return {}

    def review(self, samples: Sequence[Sample], result: Result) -> Findings:
        """Look over a run whose scores are in `result`."""
        return Findings()
