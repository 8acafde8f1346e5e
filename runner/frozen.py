"""Frozen protocols: what the file holds, and the checks that a run is true to it."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict

from runner.errors import UsageError, some
from runner.protocol import differences, digest

SEALED_DEPTH = 3


class Variant(BaseModel):
    """One combination of the swept axes."""

    when: dict[str, Any]
    fingerprint: str
    covers: dict[str, Any]  # the part of the protocol that the variants don't all share


class Frozen(BaseModel):
    """The `protocol` section of the file. The rest of it is config."""

    model_config = ConfigDict(extra="forbid")

    format: int = 1
    name: str
    open_keys: list[str]  # where the data is
    axes: dict[str, list[Any]]
    model: dict[str, Any]  # for the models that take them
    covers: dict[str, Any]
    variants: list[Variant]
    seals: dict[str, str] = {}


def seals(document: Mapping[str, Any]) -> dict[str, str]:
    """A short hash of each setting in the file, so that an edit can be named."""

    def walk(value: Any, key: str, depth: int) -> Iterator[tuple[str, str]]:
        if isinstance(value, dict) and value and depth < SEALED_DEPTH:
            for name, part in value.items():
                yield from walk(part, f"{key}.{name}".lstrip("."), depth + 1)
        elif not key.startswith("protocol.seals"):
            yield key, digest([key, value])[:8]

    return dict(walk(document, "", 0))


def check_seals(document: Mapping[str, Any], where: str) -> None:
    section = document.get("protocol")
    sealed = section.get("seals") if isinstance(section, dict) else None
    if not isinstance(sealed, dict):
        raise UsageError(f"{where} is not a frozen protocol. Make one with `freeze`.")
    found = seals(document)
    if edited := [key for key in sealed | found if sealed.get(key) != found.get(key)]:
        raise UsageError(
            f"{where} was edited: {some(edited)}. Restore it, or freeze the change under a new name."
        )


def pin_model(config: dict[str, Any]) -> None:
    """Give the models the protocol's dtype, temperature and reply limit, if they take them."""
    if config.get("protocol"):
        pins = {"dtype": config["dtype"], **config["protocol"]["model"]}
        for model in (config["model"], config.get("baseline") or {}):
            for each in (model, *model.get("models", {}).values()):  # a router's too
                each.update({key: value for key, value in pins.items() if key in each})


def verify(config: Mapping[str, Any], protocol: dict[str, Any]) -> str | None:
    """The name of the config's frozen protocol, if it has one and `protocol` is true to it."""
    if not config.get("protocol"):
        return None
    frozen = Frozen.model_validate(config["protocol"])
    variant = next(
        (v for v in frozen.variants if all(_at(config, key) == value for key, value in v.when.items())),
        frozen.variants[0],
    )
    if digest(protocol) != variant.fingerprint:
        changed = differences(frozen.covers | variant.covers, protocol)
        named = [change for change in changed if not change.startswith("data:")] or changed
        raise UsageError(
            f"This is not what protocol {frozen.name} froze (frozen vs here): {some(named, 6)}.\n"
            "Use the data and the version that it was frozen with, or freeze a new protocol."
        )
    return frozen.name


def _at(config: Any, key: str) -> Any:
    for name in key.split("."):
        config = config.get(name) if isinstance(config, Mapping) else None
    return config
