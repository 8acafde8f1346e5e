"""From a composed config to the parts that it names."""

import inspect
from collections.abc import Collection
from typing import Any, Literal

from hydra.utils import get_object
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, ValidationError

from runner.config.checking import explained
from runner.errors import UsageError, invalid, suggest
from runner.frozen import pin_model
from runner.secrets import refuse_secrets


class Settings(BaseModel):
    """The top-level keys. Others may be added, for a user's own parts to interpolate."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    shots: NonNegativeInt | None = None
    seed: int = Field(42, ge=0, lt=2**63)
    repeats: int | None = Field(None, ge=1, le=10_000)
    limit: PositiveInt | None = None
    experiment: str | None = None
    reuse: Literal["unfinished", "all", "none"] = "unfinished"
    resume: str | None = None
    hypothesis: str | None = None
    budget: float | None = Field(None, gt=0, allow_inf_nan=False)

    @classmethod
    def of(cls, config: dict[str, Any]) -> "Settings":
        try:
            return cls.model_validate(config)
        except ValidationError as error:
            raise invalid(error) from None


def resolve(composed: DictConfig, partial_keys: Collection[str] = ()) -> dict[str, Any]:
    """Plain values, less the swept keys that this job's parts don't take."""
    with explained():
        try:
            config: Any = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
        except MissingMandatoryValue as error:
            raise UsageError(f"Set {error.full_key}=…") from None
    for key in partial_keys:
        group, _, rest = key.partition(".")
        name = rest.partition(".")[0]
        if name and name not in inspect.signature(target(config[group])).parameters:
            config[group].pop(name, None)
    pin_model(config)
    refuse_secrets(config)
    return dict(config)


def target(part: dict[str, Any]) -> Any:
    try:
        return get_object(part["_target_"])
    except (ImportError, ValueError) as error:
        raise UsageError(f"Can't import _target_ {part['_target_']}: {error.__cause__ or error}") from None


def build(part: Any, where: str) -> Any:
    """Hydra's `instantiate` would interpolate a second time, and bury the cause of a mistake."""
    if not isinstance(part, dict):
        return part
    if "_target_" not in part:
        return {key: build(value, f"{where}.{key}") for key, value in part.items()}
    kind = target(part)
    values = {key: build(value, key) for key, value in part.items() if key != "_target_"}
    signature = inspect.signature(kind)
    try:
        signature.bind(**values)
    except TypeError as error:
        for key in sorted(values.keys() - signature.parameters.keys()):
            raise UsageError(f"{where} has no key '{key}'. {suggest(key, signature.parameters)}") from None
        raise UsageError(f"{where}: {error}") from None
    try:
        return kind(**values)
    except ValidationError as error:
        raise invalid(error, where) from None
