"""Overrides as people type them, turned into what Hydra's grammar accepts."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override as HydraOverride
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException

from runner.errors import UsageError
from runner.secrets import refuse_secret

FLAGS_WITH_VALUE = {
    *("--cfg", "-c", "--package", "-p", "--config-path", "-cp", "--config-name", "-cn"),
    *("--config-dir", "-cd", "--experimental-rerun"),
}
MULTIRUN_FLAGS = {"-m", "--multirun"}
ROLES = ("model", "baseline", "judge")  # each takes any option of the model group
HYDRA_KEYS = {role: f"model@{role}" for role in ROLES[1:]}
SHORT_KEYS = {"scoring": "benchmark.scoring"} | {long: role for role, long in HYDRA_KEYS.items()}
# Values that are text even when they look like numbers: a revision 007 is not 7.
TEXT_KEYS = {"data", "path", "name", "revision", "experiment", "dir", "resume", "base_url", "hypothesis"}
TRANSPORT_KEYS = (
    r"budget|hypothesis|reuse|resume|hydra.*"
    r"|\w+\.(concurrency|timeout|retries|max_wait|token_budget|api_key_env|price.*)"
)
# A sweep's first key changes slowest, so these go first and each model is loaded once.
SLOWEST_KEYS = ("model", "model.name", "model.revision", "dtype", "model.device", "model.device_map")


@dataclass(frozen=True)
class Override:
    prefix: str
    key: str
    value: str | None  # in Hydra's grammar

    @classmethod
    def of(cls, key: str, values: Sequence[Any]) -> "Override":
        return cls("", key, ",".join(map(_written, values)))

    def __str__(self) -> str:
        return f"{self.prefix}{HYDRA_KEYS.get(self.key, self.key)}" + (
            "" if self.value is None else f"={self.value}"
        )

    def parsed(self) -> HydraOverride:
        return OverridesParser.create().parse_override(str(self))

    @property
    def is_transport(self) -> bool:
        """Whether a sweep is still the same sweep when this changes."""
        return bool(re.fullmatch(TRANSPORT_KEYS, self.key)) and len(self.values()) == 1

    def values(self) -> list[Any]:
        """The one value, or all that a sweep takes."""
        parsed = self.parsed()
        found = list(parsed.sweep_iterator()) if parsed.is_discrete_sweep() else [parsed.value()]
        return list(map(_unquoted, found))


@dataclass(frozen=True)
class Arguments:
    flags: list[str]
    overrides: list[Override]

    def flag(self, *names: str) -> str | None:
        values = zip(self.flags, self.flags[1:], strict=False)
        return next((value for flag, value in values if flag in names), None)

    @property
    def launcher(self) -> str | None:
        """One that runs the jobs in other processes."""
        names = (str(override.values()[0]) for override in self.overrides if override.key == "hydra/launcher")
        return next((name for name in names if name != "basic"), None)

    @property
    def multirun(self) -> bool:
        by_mode = any(str(override) == "hydra.mode=MULTIRUN" for override in self.overrides)
        return by_mode or bool(self.launcher or MULTIRUN_FLAGS & set(self.flags))


def tidy(argv: Sequence[str]) -> Arguments:
    flags: list[str] = []
    overrides: dict[str, Override] = {}
    for word in argv:
        key, is_override, value = word.partition("=")
        refuse_secret(
            *((key, value.strip("'\"")) if is_override and "/" not in key else ("An argument", word))
        )
        if word.startswith("-"):
            flags += word.split("=", 1)
        elif (flags and flags[-1] in FLAGS_WITH_VALUE) or (
            flags[-1:] in (["--info"], ["-i"]) and "=" not in word
        ):
            flags.append(word)
        else:
            override = _override(word)
            if overrides.setdefault(override.key, override) != override:
                raise UsageError(f"{override.key} is set twice. To run both, write {override.key}=a,b -m.")
    rank = {key: position for position, key in enumerate(SLOWEST_KEYS)}
    return Arguments(
        flags, sorted(overrides.values(), key=lambda override: rank.get(override.key, len(rank)))
    )


def quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{','.join(map(_written, value))}]"
    return quoted(value) if isinstance(value, str) else json.dumps(value)


def _unquoted(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_unquoted, value))
    return value.text if isinstance(value, QuotedString) else value


def _override(word: str) -> Override:
    match = re.fullmatch(r"(\+\+|\+|~|)([\w./@$-]+)(?:=(.*))?", word, re.DOTALL | re.ASCII)
    if not match or (match[3] is None and match[1] != "~"):
        raise UsageError(f"'{word}' is not a key=value. Put quotes around a value that has spaces.")
    prefix, key, value = match.groups()
    override = Override(prefix, SHORT_KEYS.get(key, key), value)
    if value is None:
        return override
    is_text = key.rpartition(".")[2] in TEXT_KEYS
    if (is_text or key in ROLES) and re.search(r"[,\[\](){}'\"\\]", value) and Path(value).exists():
        return replace(override, value=quoted(value).replace("${", "\\${"))
    try:
        values = override.values()
        if not is_text or all(found is None or isinstance(found, str) for found in values):
            return override
    except HydraException:
        pass
    # Commas outside brackets separate a sweep's values; inside, a list's.
    return replace(override, value=",".join(map(_element, re.split(r",(?![^\[]*\])", value))))


def _element(text: str) -> str:
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        return f"[{','.join(map(_element, re.split('[,，]', text[1:-1])))}]"
    return text if text == "null" or re.fullmatch(r"'[^']*'|\"[^\"]*\"", text) else quoted(text)
