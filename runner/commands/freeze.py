"""Fixes what is asked, and how it is marked, in conf/protocol/NAME.yaml."""

import argparse
import itertools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from runner.benchmarks.base import Benchmark
from runner.config import search
from runner.config.arguments import Override, tidy
from runner.config.building import Settings, build, resolve
from runner.config.checking import check, compose_one
from runner.errors import Exit, UsageError, some
from runner.experiment import protocol_of
from runner.frozen import Frozen, Variant, seals
from runner.models.base import Model, abilities
from runner.protocol import differences, digest
from runner.report import terminal
from runner.store import write_whole
from runner.userfiles import read_yaml

TOP_LEVEL = ("shots", "seed", "limit")
PARTS = ("fewshot", "sandbox")
UNLESS_THE_MODEL_SAYS = {"temperature": 0.0, "max_tokens": 4096}
MOST_VARIANTS = 100


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m runner freeze", description=__doc__)
    parser.add_argument("name")
    parser.add_argument(
        "overrides", nargs="*", metavar="KEY=VALUE", help="as for a run; a,b declares an axis"
    )
    parser.add_argument("-m", "--multirun", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args(argv)
    if not re.fullmatch(r"\w[\w.-]*", options.name):
        raise UsageError(f"'{options.name}' can't name a protocol. Usage: freeze NAME KEY=VALUE…")
    checked = check(tidy([*options.overrides, "-m"]))
    for key in checked.swept_keys:
        if key not in TOP_LEVEL and not key.startswith(("benchmark.", "sandbox.")):
            raise UsageError(
                f"A protocol can sweep {', '.join(TOP_LEVEL)}, benchmark.* and sandbox.*, but not {key}."
            )
    if checked.jobs > MOST_VARIANTS:
        raise UsageError(f"A protocol's axes may have {MOST_VARIANTS} combinations, not {checked.jobs}.")

    document = _document(options.name, checked.overrides, checked.swept_keys)
    path = Path("conf", "protocol", f"{options.name}.yaml")
    existing = search.options(search.folders()).get("protocol", {}).get(options.name)
    if existing is None:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _as_yaml(document))
    elif changed := differences(read_yaml(existing), document):
        named = [change for change in changed if not change.startswith("protocol.seals")]
        raise UsageError(f"{existing} is another protocol ({some(named, 3)}). Choose a new name.")
    fingerprints = ", ".join(variant["fingerprint"] for variant in document["protocol"]["variants"])
    terminal.say(f"{'Already frozen' if existing else 'Frozen'} in {existing or path}: {fingerprints}")
    typed = [
        str(override) for override in checked.overrides if override.key in document["protocol"]["open_keys"]
    ]
    terminal.say(" ".join([f"Run it with: python -m runner protocol={options.name} model=…", *typed]))
    return Exit.DONE


def _document(name: str, overrides: Sequence[Override], swept: Sequence[str]) -> dict[str, Any]:
    axes = {override.key: override.values() for override in overrides if override.key in swept}
    fixed = [override for override in overrides if override.key not in swept]
    variants, settled, chats = [], [], False
    for values in itertools.product(*axes.values()):
        when = dict(zip(axes, values, strict=True))
        config = resolve(compose_one([*fixed, *(Override.of(key, [value]) for key, value in when.items())]))
        if config.get("protocol"):
            raise UsageError("That is frozen already. Leave protocol= out.")
        model: Model = build(config["model"], "model")
        benchmark: Benchmark = build(config["benchmark"], "benchmark")
        benchmark.prepare(abilities(type(model)))
        protocol = protocol_of(benchmark, Settings.of(config).seed)
        variants.append(Variant(when=when, fingerprint=digest(protocol), covers=protocol))
        settled.append(benchmark.settled())
        chats |= "chat" in benchmark.needs()

    shared = _shared([variant.covers for variant in variants])
    for variant in variants:
        variant.covers = {key: value for key, value in variant.covers.items() if key not in shared}
    own = model.settled()
    pins = {
        key: default if own.get(key) is None else own[key] for key, default in UNLESS_THE_MODEL_SAYS.items()
    }
    frozen = Frozen(
        name=name,
        open_keys=[
            *(f"benchmark.{key}" for key in benchmark.local_keys),
            "sandbox.enforce",
            "sandbox.concurrency",
        ],
        axes=axes,
        model=pins if chats else {},
        covers=shared,
        variants=variants,
    )
    dtype = own.get("dtype") or ("float32" if config["dtype"] == "auto" else config["dtype"])
    document: dict[str, Any] = _settings(config, _shared(settled)) | {
        "dtype": dtype,
        "protocol": _literal(frozen.model_dump()),
    }
    document["protocol"]["seals"] = seals(document)
    return document


def _settings(config: dict[str, Any], settled: dict[str, Any]) -> dict[str, Any]:
    """The benchmark's whole config, so that no later default can reach it."""
    benchmark = _literal(config["benchmark"] | settled)
    if "data" in benchmark:
        benchmark["data"] = None  # a path on this machine
    top = {key: benchmark.get(key, config[key]) for key in TOP_LEVEL}
    top |= {group: benchmark.get(group) for group in (*PARTS, "judge")}
    if judge := top["judge"]:
        dtype = build(config["judge"], "judge").settled().get("dtype")
        judge |= {"dtype": dtype} if dtype else {}
        judge |= {"name": "???"} if Path(judge.get("name", "?")).is_dir() else {}  # a path on this machine
    # These follow the top level, where an axis sets them.
    for part in filter(None, (benchmark, top["fewshot"])):
        part.update({key: f"${{{key}}}" for key in top if key in part})
    groups = [{f"override /{group}": None} for group in ("benchmark", *PARTS)]
    return {"defaults": groups, **top, "benchmark": benchmark}


def _shared(mappings: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return {
        key: value for key, value in mappings[0].items() if all(other.get(key) == value for other in mappings)
    }


def _literal(value: Any) -> Any:
    """Escaped, so that Hydra doesn't take a question's text for an interpolation."""
    if isinstance(value, dict):
        return {key: _literal(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_literal, value))
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", value) if isinstance(value, str) else value


class _Readable(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def text(self, value: str) -> yaml.Node:
        # OmegaConf reads more spellings as numbers than PyYAML does, such as the hash 12e45678.
        quote = "\n" in value or re.fullmatch(r"[-+\d._eE]+", value)
        style = "|" if value.count("\n") > 3 else '"' if quote else None
        return self.represent_scalar("tag:yaml.org,2002:str", value, style)

    def mapping(self, value: dict[str, Any]) -> yaml.Node:
        return self.represent_mapping(
            "tag:yaml.org,2002:map", value, flow_style="data" in value and len(value) < 4
        )

    def sequence(self, value: list[Any]) -> yaml.Node:
        flow = not any(isinstance(part, dict) for part in value)
        return self.represent_sequence("tag:yaml.org,2002:seq", value, flow_style=flow)


_Readable.add_representer(str, _Readable.text)
_Readable.add_representer(dict, _Readable.mapping)
_Readable.add_representer(list, _Readable.sequence)


def _as_yaml(document: dict[str, Any]) -> str:
    protocol = document["protocol"]
    facts = [
        f"{key}={protocol['covers'][key]}"
        for key in ("benchmark", "split", "shots", "scoring")
        if key in protocol["covers"]
    ]
    facts += [f"{key}={','.join(map(str, values))}" for key, values in protocol["axes"].items()]
    summary = " ".join(" ".join([*facts, f"dtype={document['dtype']}"]).split())
    body = yaml.dump(document, Dumper=_Readable, allow_unicode=True, sort_keys=False, width=200)
    return f"# @package _global_\n# {summary}\n# Made by `freeze`. An edited protocol is refused.\n{body}"
