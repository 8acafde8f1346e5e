"""Looks over a whole command before Hydra runs any of it."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from runner.config import search
from runner.config.arguments import ROLES, Arguments, Override, quoted
from runner.config.protocols import under_protocol
from runner.errors import UsageError, nearest, suggest
from runner.protocol import digest
from runner.secrets import refuse_secrets

MOST_JOBS = 10_000


@dataclass(frozen=True)
class Checked:
    overrides: list[Override]
    configs: list[dict[str, Any]]  # between them, these use every option that the command names
    partial_keys: frozenset[str]  # keys that only some of the swept options have
    swept_keys: tuple[str, ...]
    jobs: int
    multirun: bool
    outputs: Path

    def first_job(self) -> list[Override]:
        return [
            replace(o, value=Override.of(o.key, o.values()[:1]).value) if o.key in self.swept_keys else o
            for o in self.overrides
        ]


def check(arguments: Arguments) -> Checked:
    folders = search.folders(arguments.flag("--config-dir", "-cd"))
    search.register(folders)
    groups = search.options(folders)
    groups |= dict.fromkeys(ROLES, groups["model"])
    with explained():
        overrides = [_known_options(override, groups) for override in arguments.overrides]
        overrides, multirun = under_protocol(overrides, groups.get("protocol", {}), arguments.multirun)
        sizes = {override.key: len(override.values()) for override in overrides}
        for key, size in sizes.items():
            if size > 1 and not multirun:
                raise UsageError(f"{key} has several values. Add -m to run each, or write a list as [a,b].")
        if (jobs := math.prod(sizes.values())) > MOST_JOBS:
            raise UsageError(f"This sweep has {jobs:,} jobs, and the limit is {MOST_JOBS:,}.")
        shaping = [o for o in overrides if o.key in groups or o.key == "hydra.run.dir"]
        configs, hydras = _compose_each_option(shaping, arguments)
        multirun, outputs = multirun or hydras.mode is RunMode.MULTIRUN, Path(hydras.run.dir).expanduser()

    refuse_secrets(configs)
    keys = [set(_keys(config)) for config in configs]
    anywhere, partial = set().union(*keys), set()
    for position, override in enumerate(overrides):
        key = override.key
        if key == "hydra.job.chdir" and any(override.values()):
            raise UsageError("hydra.job.chdir would move the paths that you gave. Leave it out.")
        if override.prefix or key in groups or key.startswith("hydra") or "/" in key or "@" in key:
            continue
        if key not in anywhere:
            if ".extra_body." in key and key.partition(".extra_body.")[0] + ".extra_body" in anywhere:
                overrides[position] = replace(override, prefix="++")
                partial.add(key)
                continue
            raise UsageError(f"There is no key '{key}'. {_suggest_key(key, anywhere)}")
        if not all(key in found for found in keys):
            overrides[position] = replace(override, prefix="++")
            partial.add(key)
    swept = tuple(key for key, size in sizes.items() if size > 1)
    return Checked(overrides, configs, frozenset(partial), swept, jobs, multirun, outputs)


def compose_one(overrides: Sequence[Override]) -> DictConfig:
    with explained(), initialize_config_dir(str(search.OURS), version_base="1.3"):
        return compose("config", list(map(str, overrides)))


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, UnicodeDecodeError) as error:
        message = str(error).partition("\nConfig search path:")[0].partition("    full_key:")[0]
        cause = f" {str(error.__cause__).splitlines()[0]}" if error.__cause__ else ""
        raise UsageError(f"The config is not valid: {message.strip()}{cause}") from None


def _known_options(override: Override, groups: Mapping[str, Mapping[str, Path]]) -> Override:
    if override.key not in groups or override.prefix == "~" or str(override.value).startswith("glob("):
        return override
    names = [_option(override.key, str(value), groups[override.key]) for value in override.values()]
    return replace(override, value=",".join(map(quoted, names)))


def _option(group: str, name: str, options: Mapping[str, Path]) -> str:
    if name in options:
        return name
    if group in ROLES and name and ("/" in name or Path(name).is_dir() or not nearest(name, options)):
        # A hub id or folder becomes an option of its own, so that a sweep can mix it with presets.
        option = f"hf-{digest(name)}"
        node = {"defaults": ["hf", "_self_"], "name": name}
        ConfigStore.instance().store(group="model", name=option, node=node)
        return option
    raise UsageError(f"There is no {group} '{name}'. {suggest(name, options)}")


def _compose_each_option(
    choices: Sequence[Override], arguments: Arguments
) -> tuple[list[dict[str, Any]], DictConfig]:
    """The configs, and Hydra's own."""
    name = arguments.flag("--config-name", "-cn") or "config"
    values = [override.values() for override in choices]
    configs: list[Any] = []
    with initialize_config_dir(str(search.OURS), version_base="1.3"):
        for turn in range(max(map(len, values), default=1)):
            picked = [
                override
                if options == [None]
                else replace(override, value=quoted(options[turn % len(options)]))
                for override, options in zip(choices, values, strict=True)
            ]
            composed = compose(name, list(map(str, picked)), return_hydra_config=True)
            configs.append(
                {k: v for k, v in cast(Any, OmegaConf.to_container(composed)).items() if k != "hydra"}
            )
    for group in ("model", "benchmark"):
        if not all(isinstance(config.get(group), dict) and "_target_" in config[group] for config in configs):
            raise UsageError(
                f"The {group} config has no _target_. Files in ./conf win over ours: start yours with "
                "a `defaults:` list that names one of ours, or run from another directory."
            )
    return configs, composed.hydra


def _keys(config: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for name, value in config.items():
        yield f"{prefix}{name}"
        if isinstance(value, dict):
            yield from _keys(value, f"{prefix}{name}.")


def _suggest_key(key: str, known: set[str]) -> str:
    public = sorted(name for name in known if "_target_" not in name)
    elsewhere = [name for name in public if name.rpartition(".")[2] == key.rpartition(".")[2]]
    match = min(elsewhere, key=len) if elsewhere else nearest(key, public)
    return f"Did you mean '{match}'?" if match else "--help shows the keys."
