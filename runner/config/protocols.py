"""What `protocol=NAME` does to the rest of a command."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from runner.config.arguments import Override
from runner.errors import UsageError
from runner.frozen import Frozen, check_seals
from runner.userfiles import read_yaml


def under_protocol(
    overrides: list[Override], files: Mapping[str, Path], multirun: bool
) -> tuple[list[Override], bool]:
    """The overrides with the protocol's axes added, and whether they make a sweep."""
    names = [name for override in overrides if override.key == "protocol" for name in override.values()]
    added: dict[str, list[Any]] = {}
    redundant: set[str] = set()
    for name in filter(files.__contains__, names):
        document = read_yaml(files[name])
        check_seals(document if isinstance(document, dict) else {}, str(files[name]))
        if document["protocol"]["format"] > Frozen.model_fields["format"].default:
            raise UsageError(f"{files[name]} was frozen by a newer version. Upgrade.")
        frozen = Frozen.model_validate(document["protocol"])
        redundant |= {o.key for o in overrides if _restates(o, frozen, document)}
        if frozen.axes and len(names) > 1:
            raise UsageError(f"Protocol {name} declares a sweep of its own, so run it by itself.")
        added |= {key: values for key, values in frozen.axes.items() if all(o.key != key for o in overrides)}
    axes = [Override.of(key, values) for key, values in added.items()]
    return [*(o for o in overrides if o.key not in redundant), *axes], multirun or bool(axes)


def _restates(override: Override, frozen: Frozen, document: dict[str, Any]) -> bool:
    """Whether this only repeats a frozen value. One that would change it is refused."""
    key, group = override.key, override.key.partition(".")[0]
    if key in frozen.axes:
        allowed = frozen.axes[key]
    elif key == "benchmark":
        allowed = [document["benchmark"].get("name")]
    elif key == "fewshot" and document["fewshot"]:
        allowed = [document["fewshot"]["_target_"].rpartition(".")[2].lower()]
    elif key in ("model.dtype", "baseline.dtype"):
        allowed = [document["dtype"]]
    elif group in ("model", "baseline"):
        setting = key.rpartition(".")[2]
        if setting not in frozen.model:
            return False
        allowed = [frozen.model[setting]]
    elif key == "protocol" or key in frozen.open_keys or group not in document or key.startswith("judge."):
        return False  # a judge may move: its identity is checked instead
    else:
        value: Any = document
        for name in key.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        allowed = [value]
    if override.prefix == "~" or any(value not in allowed for value in override.values()):
        shown = " or ".join(json.dumps(value, ensure_ascii=False)[:60] for value in allowed)
        raise UsageError(
            f"{override} overrides protocol {frozen.name}, which froze {key} as {shown}. "
            "Drop it, or freeze the change under a new name."
        )
    return key not in frozen.axes
