"""Trajectories in the Agent Trajectory Interchange Format, which Harbor's tools read."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from runner import __version__
from runner.benchmarks.terminal import prompts
from runner.benchmarks.terminal.redaction import redact
from runner.benchmarks.terminal.review import file_stem
from runner.records import Result, Sample, Step, Usage

VERSION = "ATIF-v1.6"
OUTCOME = {"score", "status", "reason", "ended", "reward", "violations", "answered_by"}


def trajectory_files(
    samples: Sequence[Sample], result: Result, instructions: Mapping[str, str]
) -> dict[str, str]:
    return {
        f"trajectories/{file_stem(sample)}.json": json.dumps(
            trajectory(sample, result, redact(instructions[sample.id])), ensure_ascii=False, indent=1
        )
        for sample in samples
    }


def trajectory(sample: Sample, result: Result, instruction: str) -> dict[str, Any]:
    opening = {"system": sample.prompt.removesuffix(instruction).rstrip(), "user": instruction}
    steps = [{"source": source, "message": message} for source, message in opening.items()]
    steps += [_step(step, number) for number, step in enumerate(sample.trajectory, len(opening) + 1)]
    return {
        "schema_version": VERSION,
        "session_id": f"{result.date}/{result.model.hash}/{file_stem(sample)}",
        "agent": {
            "name": "runner",
            "version": __version__,
            "model_name": result.model.name,
            "tool_definitions": [prompts.SHELL.as_function()],
        },
        "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        "final_metrics": {f"total_{key}": value for key, value in _metrics(sample.usage).items()}
        | {"total_steps": len(steps)},
        "extra": {"task": sample.id, "repeat": sample.repeat, **sample.model_dump(include=OUTCOME)},
    }


def _step(step: Step, number: int) -> dict[str, Any]:
    commands = {f"{number}.{index}": command for index, command in enumerate(step.commands, 1)}
    calls = [
        {"tool_call_id": key, "function_name": prompts.SHELL.name, "arguments": {"command": command.command}}
        for key, command in commands.items()
    ]
    results = [{"source_call_id": key, "content": command.output} for key, command in commands.items()]
    acted = {"tool_calls": calls, "observation": {"results": results}} if commands else {}
    return {"source": "agent", "message": step.text, **acted, "metrics": _metrics(step.usage)}


def _metrics(usage: Usage) -> dict[str, float]:
    return {
        "prompt_tokens": usage.prompt_tokens(),
        "completion_tokens": usage.output_tokens,
        "cached_tokens": usage.cache_read_tokens,
    } | ({} if usage.cost is None else {"cost_usd": usage.cost})
