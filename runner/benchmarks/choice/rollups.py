"""How subjects add up to scores."""

from collections.abc import Iterable
from typing import Literal

from runner.benchmarks.choice.exam import Catalog
from runner.records import Cell, Design, Rollup, metric_key

Average = Literal["macro", "micro"]

ALL_ROTATIONS = "all_rotations"


def groups_of(subject: str, catalog: Catalog) -> dict[str, str]:
    return {"subject": subject} | {
        key: value for key, value in catalog.get(subject, {}).items() if key != "name"
    }


def design(cells: dict[str, Cell], catalog: Catalog, average: Average, rotate: bool) -> Design:
    """A yes-or-no column of the catalog is a subset, such as HARD; any other is a grouping."""

    def mean(subjects: Iterable[str], average: Average = average) -> Rollup:
        sizes = {subject: len(cells[subject].items) if average == "micro" else 1 for subject in subjects}
        return Rollup(weights={subject: size / sum(sizes.values()) for subject, size in sizes.items()})

    headlines = {"accuracy": mean(cells)}
    groups = {"accuracy_macro": mean(cells, "macro"), "accuracy_micro": mean(cells, "micro")}
    for column in [column for column in next(iter(catalog.values()), {}) if column != "name"]:
        members: dict[str, list[str]] = {}
        for subject, facts in catalog.items():
            members.setdefault(facts[column], []).append(subject)
        if not members.keys() <= {"yes", "no"}:
            for value, subjects in members.items():
                if present := [subject for subject in subjects if subject in cells]:
                    groups[metric_key(column, value)] = mean(present)
        elif "yes" in members and set(members["yes"]) <= cells.keys():  # part of HARD is not HARD
            headlines[f"accuracy_{column}"] = mean(members["yes"])
    if rotate:
        headlines[f"accuracy_{ALL_ROTATIONS}"] = Rollup(weights=mean(cells).weights, measure=ALL_ROTATIONS)
    groups |= {metric_key("subject", subject): mean([subject]) for subject in cells}
    return Design(
        cells=cells,
        rollups=headlines | groups,
        headlines=list(headlines),
    )
