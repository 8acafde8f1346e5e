"""How subjects add up to scores."""

from collections.abc import Iterable, Mapping
from typing import Literal

from runner.benchmarks.choice.exam import Catalog
from runner.records import Cell, Design, Rollup, metric_key

Average = Literal["macro", "micro"]

ALL_ROTATIONS = "all_rotations"


def groups_of(subject: str, catalog: Catalog) -> dict[str, str]:
    return {"subject": subject} | {
        key: value for key, value in catalog.get(subject, {}).items() if key != "name"
    }


def design(items: Mapping[str, list[str]], catalog: Catalog, average: Average, rotate: bool) -> Design:
    """A yes-or-no column of the catalog is a subset, such as HARD; any other is a grouping."""

    def mean(subjects: Iterable[str], average: Average = average) -> Rollup:
        sizes = {subject: len(items[subject]) if average == "micro" else 1 for subject in subjects}
        return Rollup(weights={subject: size / sum(sizes.values()) for subject, size in sizes.items()})

    headlines = {"accuracy": mean(items)}
    groups = {"accuracy_macro": mean(items, "macro"), "accuracy_micro": mean(items, "micro")}
    for column in [column for column in next(iter(catalog.values()), {}) if column != "name"]:
        members: dict[str, list[str]] = {}
        for subject, facts in catalog.items():
            members.setdefault(facts[column], []).append(subject)
        if not members.keys() <= {"yes", "no"}:
            for value, subjects in members.items():
                if present := [subject for subject in subjects if subject in items]:
                    groups[metric_key(column, value)] = mean(present)
        elif "yes" in members and set(members["yes"]) <= items.keys():  # part of HARD is not HARD
            headlines[f"accuracy_{column}"] = mean(members["yes"])
    if rotate:
        headlines[f"accuracy_{ALL_ROTATIONS}"] = Rollup(weights=mean(items).weights, measure=ALL_ROTATIONS)
    groups |= {metric_key("subject", subject): mean([subject]) for subject in items}
    return Design(
        cells={subject: Cell(items=ids, stratum=subject) for subject, ids in items.items()},
        rollups=headlines | groups,
        headlines=list(headlines),
    )
