"""What a search of training text found, and what it means for a run's score."""

from dataclasses import dataclass
from statistics import fmean

from pydantic import BaseModel

from runner.analysis.estimates import item_scores
from runner.errors import UsageError
from runner.records import Cell, Run


class Suspect(BaseModel):
    count: int = 0
    places: list[str] = []  # the first few, as file:line


class Contamination(BaseModel):
    format: int = 1
    benchmark: str
    corpus: list[str]
    bytes: int
    documents: int
    matching_documents: int
    suspects: dict[str, Suspect]
    cells: dict[str, Cell]  # the questions that were looked for


@dataclass(frozen=True)
class Split:
    """The item scores of a group, on either side."""

    suspect: list[float]
    clean: list[float]

    def means(self) -> tuple[float | None, float | None]:
        return fmean(self.suspect) if self.suspect else None, fmean(self.clean) if self.clean else None


def split_by_suspicion(run: Run, scan: Contamination) -> dict[str, Split]:
    """By subject. A question that was never looked for must not pass as clean."""
    scores, splits = item_scores(run.samples), {}
    for name, cell in run.result.design.cells.items():
        searched = scan.cells.get(name)
        if searched is None or searched.source != cell.source or not set(cell.items) <= set(searched.items):
            raise UsageError(
                f"The contamination file doesn't cover {run.result.name}'s questions ({name}). "
                "Run `contamination` with the same benchmark and split."
            )
        scored = [item for item in cell.items if item in scores]
        splits[name] = Split(
            [scores[item] for item in scored if item in scan.suspects],
            [scores[item] for item in scored if item not in scan.suspects],
        )
    return splits
