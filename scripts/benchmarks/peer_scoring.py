"""Runs in lm-eval's environment: scores the tasks, and times the scoring apart from the rest."""

import json
import sys
import time
from pathlib import Path
from typing import Any

from lm_eval import simple_evaluate
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks import TaskManager


def main(job: dict[str, Any]) -> None:
    model = HFLM(job["model"], dtype=job["dtype"], device=job["device"], batch_size=job["batch_size"])
    loglikelihood, seconds = model.loglikelihood, []

    def timed(*arguments: Any, **options: Any) -> Any:
        started = time.perf_counter()
        scores = loglikelihood(*arguments, **options)
        seconds.append(time.perf_counter() - started)
        return scores

    model.loglikelihood = timed
    results = simple_evaluate(
        model,
        tasks=job["subjects"],
        num_fewshot=job["shots"],
        limit=job["limit"],
        task_manager=TaskManager(include_path="tasks", include_defaults=False),
    )
    logprobs = {
        f"{subject}/{sample['doc']['id']}": [float(score) for score, _ in sample["filtered_resps"]]
        for subject, samples in results["samples"].items()
        for sample in samples
    }
    Path("peer.json").write_text(json.dumps({"seconds": sum(seconds), "logprobs": logprobs}))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
