"""Runs in lm-eval's environment: answers the prompts in prompts.jsonl, and times that apart from the rest."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager


def main(job: dict[str, Any]) -> None:
    model = HFLM(job["model"], dtype=job["dtype"], device=job["device"])
    method = "generate_until" if job["generate"] else "loglikelihood"
    answer, seconds, answers = getattr(model, method), {}, {}

    def timed(*arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        found = answer(*arguments, **options)
        seconds[model.batch_size_per_gpu] = time.perf_counter() - started
        return found

    setattr(model, method, timed)
    tasks = TaskManager(include_path="tasks", include_defaults=False)  # its own take it seconds to list
    for model.batch_size_per_gpu in job["batch_sizes"]:
        results = simple_evaluate(model, tasks=["prompts"], limit=job["limit"], task_manager=tasks)
        answers = {sample["doc"]["id"]: sample["filtered_resps"] for sample in results["samples"]["prompts"]}
    Path("peer.json").write_text(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
