"""Multiple choice on a local model: this runner and lm-eval in turn, on the same prompts and dtype."""

import argparse
import json
import random
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml
from harness import PEER, Measured, data_folder, measure, peer_python, subjects_in

from runner.records import Run
from runner.report import terminal
from runner.store import RunFolder

# Each benchmark's config, its split, and what comes before a letter.
BENCHMARKS = {
    "ceval": ("ceval-lm-eval", "val", " "),
    "cmmlu": ("cmmlu", "test", ""),
    "mmlu": ("mmlu", "val", " "),
}
WORK = ("0", "1", "3", "5", "generate", "sweep", "one")
TRIAL_QUESTIONS, REPLY_TOKENS = 8, 32
HEADINGS = [
    "work",
    "questions",
    "its batch",
    "answering, s",
    "faster",
    "command, s",
    "faster",
    "peak MB",
    "agreement",
]


@dataclass(frozen=True)
class Job:
    model: str
    device: str
    benchmark: str
    subjects: tuple[str, ...]
    questions: int | None  # of each subject
    dtype: str
    shots: str = "5"
    generate: bool = False


@dataclass(frozen=True)
class Pair:
    ours: Measured
    theirs: Measured
    run: Run
    batch: int
    their_seconds: float
    their_answers: dict[str, Any]

    def row(self) -> list[str]:
        seconds, samples = self.run.result.metrics["seconds"], self.run.samples
        if samples[0].logprobs:
            pairs = (zip(s.logprobs or [], self.their_answers[s.id], strict=True) for s in samples)
            agreement = f"{max(abs(mine - other) for pair in pairs for mine, (other, _) in pair):.0e}"
        else:
            same = sum((s.reply or "").strip() == self.their_answers[s.id][0].strip() for s in samples)
            agreement = f"{same} same"
        timings = [*ratio(seconds, self.their_seconds), *commands(self.ours, [self.theirs])]
        return [str(len(samples)), str(self.batch), *timings, agreement]


def ratio(ours: float, theirs: float) -> list[str]:
    return [f"{ours:.1f} / {theirs:.1f}", f"{theirs / ours:.1f}x"]


def commands(ours: Measured, theirs: list[Measured]) -> list[str]:
    memory = f"{ours.megabytes:,.0f} / {max(each.megabytes for each in theirs):,.0f}"
    return [*ratio(ours.seconds, sum(each.seconds for each in theirs)), memory]


def run_ours(job: Job, folder: Path) -> tuple[Measured, Run]:
    overrides = [
        f"model={job.model}",
        f"model.device={job.device}",
        f"dtype={job.dtype}",
        f"shots={job.shots}",
    ]
    overrides += [f"benchmark={BENCHMARKS[job.benchmark][0]}", f"benchmark.data={data_folder(job.benchmark)}"]
    overrides += [f"benchmark.subjects=[{','.join(job.subjects)}]", f"limit={job.questions or 'null'}"]
    overrides += ["scoring=generate", f"model.max_tokens={REPLY_TOKENS}"] * job.generate + ["-m"] * (
        "," in job.shots
    )
    whole = measure([sys.executable, "-m", "runner", *overrides], folder)
    return whole, RunFolder.all_in(folder / "outputs")[-1].read()


def hand_over(job: Job, run: Run, folder: Path) -> None:
    """The prompts that we asked, as a task of the peer's."""
    prompts = [json.dumps({"id": sample.id, "prompt": sample.prompt}) for sample in run.samples]
    random.Random(0).shuffle(prompts)  # so that the first few are like the rest
    (folder / "prompts.jsonl").write_text("\n".join(prompts))
    asking = {"output_type": "multiple_choice", "doc_to_choice": list("ABCD"), "doc_to_target": 0}
    if job.generate:
        ending = {"until": ["\n"], "max_gen_toks": REPLY_TOKENS, "do_sample": False}
        asking = {"output_type": "generate_until", "doc_to_target": "id", "generation_kwargs": ending}
    task = {"task": "prompts", "dataset_path": "json", "dataset_kwargs": {"data_files": "prompts.jsonl"}}
    task |= {"test_split": "train", "doc_to_text": "prompt", "target_delimiter": BENCHMARKS[job.benchmark][2]}
    (folder / "tasks").mkdir(exist_ok=True)
    (folder / "tasks/prompts.yaml").write_text(yaml.safe_dump({**task, **asking}))


def run_theirs(
    job: Job, sizes: list[int], limit: int | None, folder: Path
) -> tuple[Measured, dict[str, Any]]:
    settings = json.dumps(vars(job) | {"batch_sizes": sizes, "limit": limit})
    whole = measure([peer_python(), Path(__file__).with_name("peer_scoring.py"), settings], folder)
    return whole, json.loads((folder / "peer.json").read_text())


def compare(job: Job, sizes: list[int], folder: Path) -> Pair:
    ours, run = run_ours(job, folder)
    hand_over(job, run, folder)
    if len(sizes) > 1:
        seconds = run_theirs(job, sizes, max(TRIAL_QUESTIONS, *sizes), folder)[1]["seconds"]
        sizes = [int(min(seconds, key=seconds.get))]
    theirs, said = run_theirs(job, sizes, None, folder)
    return Pair(ours, theirs, run, sizes[0], said["seconds"][str(sizes[0])], said["answers"])


def rows_for(job: Job, work: list[str], sizes: list[int], folder: Path) -> list[list[str]]:
    rows = []
    scored: dict[str, Pair] = {}
    for kind in work:
        if kind == "sweep":
            ours = run_ours(replace(job, shots=",".join(scored)), folder)[0]
            row = [
                f"sweep {','.join(scored)}",
                *[""] * 4,
                *commands(ours, [p.theirs for p in scored.values()]),
                "",
            ]
        elif kind == "one":
            alone = replace(job, shots="0", subjects=job.subjects[:1])
            row = ["one subject, 0-shot", *compare(alone, sizes, folder).row()]
        elif kind == "generate":
            row = ["generated, 5-shot", *compare(replace(job, generate=True), sizes, folder).row()]
        else:
            scored[kind] = compare(replace(job, shots=kind), sizes, folder)
            row = [f"{kind}-shot", *scored[kind].row()]
        rows.append([f"{job.dtype}, {row[0]}", *row[1:]])
        terminal.notice(" | ".join(rows[-1]))
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--benchmark", choices=BENCHMARKS, default="ceval")
    parser.add_argument("--dtypes", nargs="+", default=["bfloat16", "float32"])
    parser.add_argument(
        "--work", nargs="+", choices=WORK, default=WORK, help="a sweep is of the shots before it"
    )
    parser.add_argument("--subjects", type=int, default=3, help="how many to draw at random")
    parser.add_argument("--questions", type=int, help="at most, of each")
    parser.add_argument("--seed", type=int, default=random.randrange(10_000))
    parser.add_argument("--batch-sizes", nargs="+", type=int, default=[1, 4, 8], help="to try for lm-eval")
    options = parser.parse_args()

    known = subjects_in(data_folder(options.benchmark), BENCHMARKS[options.benchmark][1])
    subjects = tuple(random.Random(options.seed).sample(known, options.subjects))
    terminal.say(f"{options.model}, ours / {PEER}; --seed {options.seed} drew {', '.join(subjects)}")
    rows = []
    with tempfile.TemporaryDirectory() as name:
        measure([sys.executable, "-m", "runner", "model=noop", "limit=1"], Path(name))  # makes MLflow's store
        for dtype in options.dtypes:
            job = Job(options.model, options.device, options.benchmark, subjects, options.questions, dtype)
            rows += rows_for(job, options.work, options.batch_sizes, Path(name))
    terminal.table(HEADINGS, rows)


if __name__ == "__main__":
    main()
