"""A user's YAML or JSON file, read into a pydantic model, with mistakes named."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError

from runner.errors import UsageError, invalid, suggest

Settings = TypeVar("Settings", bound=BaseModel)

MOST_BYTES = 16 << 20


def _no_duplicates(node: yaml.MappingNode) -> yaml.MappingNode:
    """PyYAML would keep the last of two equal keys, silently."""
    seen = set()
    for key, _ in node.value:
        if str(key.value) in seen:
            raise yaml.MarkedYAMLError(problem=f"duplicate key {key.value}", problem_mark=key.start_mark)
        seen.add(str(key.value))
    return node


class _Typed(yaml.CSafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return super().construct_mapping(_no_duplicates(node), deep)


class _AllText(yaml.CBaseLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        return super().construct_mapping(_no_duplicates(node), deep)


def read_yaml(file: Path) -> Any:
    with _opened(file) as stream:
        return yaml.load(stream, _Typed)


def read_documents(file: Path) -> list[Any]:
    """With every value as text: an example that reads `no` or `007` is just that."""
    with _opened(file) as stream:
        if file.suffix.lower() == ".json":
            return [json.load(stream, parse_int=str, parse_float=str)]
        return list(yaml.load_all(stream, _AllText))


@contextmanager
def _opened(file: Path) -> Iterator[BinaryIO]:
    try:
        if file.stat().st_size > MOST_BYTES:
            raise UsageError(f"{file} is larger than {MOST_BYTES >> 20} MB, the limit.")
        with file.open("rb") as stream:
            yield stream
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise UsageError(
            f"Can't read {file} as YAML or JSON in UTF-8: {' '.join(str(error).split())}"
        ) from None


def read_settings(file: Path, kind: type[Settings], defaults: dict[str, Any] | None = None) -> Settings:
    return validated(read_yaml(file), kind, str(file), defaults)


def validated(
    values: Any, kind: type[Settings], where: str, defaults: dict[str, Any] | None = None
) -> Settings:
    if not isinstance(values, dict) or not values:
        raise UsageError(f"{where} should hold keys such as {next(iter(kind.model_fields))}: …")
    try:
        return kind.model_validate((defaults or {}) | _tidied(values, kind, where))
    except ValidationError as error:
        raise UsageError(f"{where}: {invalid(error)}") from None


def _tidied(values: dict[Any, Any], kind: type[BaseModel], where: str) -> dict[str, Any]:
    """Keys in any case, with - or _. One that is unknown, doubled or left blank is a mistake."""
    tidied: dict[str, Any] = {}
    for typed, value in values.items():
        key = re.sub(r"[\s-]+", "_", str(typed).strip().lower())
        if key not in kind.model_fields:
            raise UsageError(f"{where} has no key '{typed}'. {suggest(key, kind.model_fields)}")
        if key in tidied or value is None:
            problem = "has no value. Give it one, or remove the line" if value is None else "is a duplicate"
            raise UsageError(f"{where}: {typed} {problem}.")
        annotation = kind.model_fields[key].annotation
        inner = [
            t for t in (annotation, *get_args(annotation)) if isinstance(t, type) and issubclass(t, BaseModel)
        ]
        tidied[key] = (
            _tidied(value, inner[0], f"{where}: {key}") if inner and isinstance(value, dict) else value
        )
    return tidied
