"""Likelihood scoring of C-Eval: this runner and lm-eval in turn, on the same model, prompts and dtype."""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import PEER, Measured, ceval_folder, measure, peer_python, subjects_in, write_peer_tasks

from runner.report import terminal
from runner.store import RunFolder

TRIAL_QUESTIONS = 4


def peer(job: dict[str, Any], folder: Path) -> tuple[Measured, dict[str, Any]]:
    whole = measure([peer_python(), Path(__file__).with_name("peer_scoring.py"), json.dumps(job)], folder)
    return whole, json.loads((folder / "peer.json").read_text())


def ours(job: dict[str, Any], folder: Path) -> tuple[Measured, RunFolder]:
    overrides = [f"{key}={job[key]}" for key in ("model", "dtype", "shots")]
    overrides += [f"model.device={job['device']}", f"benchmark.subjects=[{','.join(job['subjects'])}]"]
    overrides += ["benchmark=ceval-lm-eval", f"benchmark.data={ceval_folder()}"]
    whole = measure([sys.executable, "-m", "runner", *overrides], folder)
    return whole, RunFolder(max(folder.glob("outputs/*/result.json")).parent)


def compare(job: dict[str, Any], batch_sizes: list[int], folder: Path) -> list[str]:
    # Few-shot prompts are too slow to run whole at every batch size, so a few of each subject decide.
    limit = TRIAL_QUESTIONS if job["shots"] else None
    trials = {size: peer(job | {"batch_size": size, "limit": limit}, folder) for size in batch_sizes}
    best = min(trials, key=lambda size: trials[size][1]["seconds"])
    their_command, theirs = peer(job | {"batch_size": best, "limit": None}, folder) if limit else trials[best]
    our_command, run = ours(job, folder)
    seconds = run.result().metrics["seconds"]
    gap = max(
        abs(mine - other)
        for sample in run.samples()
        for mine, other in zip(sample.logprobs or [], theirs["logprobs"][sample.id], strict=True)
    )
    return [
        f"{job['dtype']} {job['shots']}-shot",
        f"{len(theirs['logprobs'])}",
        f"{best}",
        f"{seconds:.1f} / {theirs['seconds']:.1f}",
        f"{theirs['seconds'] / seconds:.1f}x",
        f"{our_command.seconds:.1f} / {their_command.seconds:.1f}",
        f"{our_command.megabytes:.0f} / {their_command.megabytes:.0f}",
        f"{gap:.1e}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--dtypes", nargs="+", default=["bfloat16", "float32"])
    parser.add_argument("--shots", nargs="+", type=int, default=[0, 5])
    parser.add_argument("--subjects", type=int, default=4, help="how many to draw at random")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=[1, 4, 16], help="to try for lm-eval")
    options = parser.parse_args()

    subjects = random.Random(options.seed).sample(subjects_in(ceval_folder()), options.subjects)
    terminal.say(f"{options.model}, ours / {PEER}; --seed {options.seed} drew {', '.join(subjects)}")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        write_peer_tasks(Path(name, "tasks"), ceval_folder(), subjects)
        for dtype in options.dtypes:
            for shots in options.shots:
                job = {"model": options.model, "device": options.device, "subjects": subjects}
                rows.append(compare(job | {"dtype": dtype, "shots": shots}, options.batch_sizes, Path(name)))
                terminal.notice("  ".join(rows[-1]))
    headings = [
        "work",
        "questions",
        "its batch",
        "scoring s",
        "faster",
        "command s",
        "peak MB",
        "largest gap",
    ]
    terminal.table(headings, rows)


if __name__ == "__main__":
    main()
