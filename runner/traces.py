"""A trajectory as a trace, in MLflow's JSON form. Its spans have their true lengths, laid end to end."""

import json
from base64 import b64encode
from datetime import datetime
from hashlib import sha256
from typing import Any

from runner.records import Result, Sample

LONGEST_PREVIEW = 1000


def trace_of(sample: Sample, result: Result, run_id: str, experiment_id: str) -> dict[str, Any]:
    """Its ids follow from the run and the sample, so that a trace sent twice is stored once."""
    raw_id = sha256(f"{run_id} {sample.id} {sample.repeat}".encode()).digest()[:16]
    trace_id = f"tr-{raw_id.hex()}"
    start = clock = round(datetime.fromisoformat(result.date).timestamp() * 1000) * 10**6

    def span(
        number: int, name: str, kind: str, inputs: Any, outputs: Any, begin: int, end: int
    ) -> dict[str, Any]:
        attributes = {
            "traceRequestId": trace_id,
            "spanType": kind,
            "spanInputs": inputs,
            "spanOutputs": outputs,
        }
        return {
            "trace_id": b64encode(raw_id).decode(),
            "span_id": _span_id(number),
            "parent_span_id": _span_id(1) if number > 1 else None,
            "name": name,
            "start_time_unix_nano": begin,
            "end_time_unix_nano": end,
            "status": {"code": "STATUS_CODE_OK"},
            "attributes": {f"mlflow.{key}": _json(value) for key, value in attributes.items()},
        }

    spans: list[dict[str, Any]] = []
    for step in sample.trajectory:
        parts = [("reply", "LLM", step.usage.model_dump(), step.text, step.seconds)]
        parts += [("shell", "TOOL", {"command": c.command}, c.output, c.seconds) for c in step.commands]
        for name, kind, inputs, outputs, seconds in parts:
            begin, clock = clock, clock + max(1000, round(seconds * 1e9))
            spans.append(span(len(spans) + 2, name, kind, inputs, outputs, begin, clock))
    asked = {"task": sample.id, "prompt": sample.prompt}  # the list of traces shows how this begins
    marked = {"score": sample.score, "reason": sample.reason}
    info = {
        "trace_id": trace_id,
        "trace_location": {
            "type": "MLFLOW_EXPERIMENT",
            "mlflow_experiment": {"experiment_id": experiment_id},
        },
        "request_time": result.date,
        "execution_duration_ms": (clock - start) // 10**6,
        "state": "OK",
        "request_preview": _json(asked)[:LONGEST_PREVIEW],
        "response_preview": _json(marked)[:LONGEST_PREVIEW],
        "trace_metadata": {"mlflow.sourceRun": run_id, "mlflow.trace_schema.version": "3"},
        "tags": {
            "mlflow.traceName": sample.id,
            "item": sample.id,
            "repeat": str(sample.repeat),
            "model": result.model.name,
        },
    }
    root = span(1, sample.id, "AGENT", asked, marked, start, clock)
    return {"info": info, "data": {"spans": [root, *spans]}}


def _span_id(number: int) -> str:
    return b64encode(number.to_bytes(8)).decode()


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
