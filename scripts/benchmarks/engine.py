"""The engine alone, on random weights of a real model's shape: its error, its speed, and the machine's limit.

It needs only torch and transformers: `python scripts/benchmarks/engine.py` runs from a bare clone.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from transformers import AutoConfig, AutoModelForCausalLM

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from runner.models.local import kernels
from runner.models.local.engine import Engine
from runner.models.local.packing import PackedLinear
from runner.models.local.parts import cut
from runner.models.local.rows import Query, as_tokens

Outcome = TypeVar("Outcome")

FIELDS = (
    "model_type",
    "num_hidden_layers",
    "hidden_size",
    "intermediate_size",
    "num_attention_heads",
    "num_key_value_heads",
    "vocab_size",
)
SHAPES = {
    "qwen2.5-7b": ("qwen2", 28, 3584, 18944, 28, 4, 152064),
    "smollm2-135m": ("llama", 30, 576, 1536, 9, 3, 49152),
    "smollm2-360m": ("llama", 32, 960, 2560, 15, 5, 49152),
    "smollm2-1.7b": ("llama", 24, 2048, 8192, 32, 32, 49152),
}
# About those of C-Eval val under SmolLM2's tokenizer.
HEADER_TOKENS, QUESTION_TOKENS = 60, (90, 260)
PLAIN_PROMPTS = 4


def exam(subjects: int, questions: int, shots: int, vocabulary: int) -> list[Query]:
    draw = random.Random(0)

    def tokens(count: int) -> list[int]:
        return [draw.randrange(vocabulary) for _ in range(count)]

    openings = [tokens(HEADER_TOKENS + shots * sum(QUESTION_TOKENS) // 2) for _ in range(subjects)]
    prompts = [
        opening + tokens(draw.randint(*QUESTION_TOKENS)) for opening in openings for _ in range(questions)
    ]
    return [Query(as_tokens(prompt), as_tokens([letter])) for prompt in prompts for letter in range(4)]


def timed(work: Callable[[], Outcome], device: torch.device) -> tuple[Outcome, float]:
    wait: Callable[[], None] = torch.accelerator.synchronize if device.type != "cpu" else lambda: None
    wait()
    started, outcome = time.perf_counter(), work()
    wait()
    return outcome, time.perf_counter() - started


def matrix_rate(dtype: torch.dtype, device: torch.device) -> float:
    """The best seen, in operations a second, by the route that the engine takes."""
    size = 1024 if device.type == "cpu" else 8192
    layer = torch.nn.Linear(size, size, bias=False, dtype=dtype, device=device)
    multiply = PackedLinear(layer, size) if kernels.has_fast_products(layer.weight) else layer
    inputs = torch.randn(size, size, dtype=dtype, device=device)
    return 2 * size**3 / min(timed(lambda: multiply(inputs), device)[1] for _ in range(200))


def plainly(model: Any, queries: list[Query]) -> list[float]:
    """Each prompt whole, through transformers as it comes."""
    found: list[float] = []
    for query in queries[::4]:
        logits = model(torch.tensor(query.context, device=model.device)[None], logits_to_keep=1).logits
        found += logits[0, -1].float().log_softmax(-1)[:4].tolist()
    return found


def scored(engine: Engine, queries: list[Query]) -> dict[int, float]:
    return {index: score for answers in engine.score(queries) for index, score in answers.items()}


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="qwen2.5-7b")
    parser.add_argument("--layers", type=int, help="fewer, for a small machine")
    parser.add_argument("--device", default="cuda" if torch.cuda.is_available() else "cpu")
    parser.add_argument("--dtype", default="bfloat16", help="in float32, an error above 1e-3 fails")
    parser.add_argument("--shots", type=int, nargs="+", default=[0, 5])
    parser.add_argument("--subjects", type=int, default=2)
    parser.add_argument("--questions", type=int, default=26, help="of each")
    options = parser.parse_args()

    device, dtype = torch.device(options.device), getattr(torch, options.dtype)
    shape: dict[str, Any] = dict(zip(FIELDS, SHAPES[options.shape], strict=True))
    shape["num_hidden_layers"] = options.layers or shape["num_hidden_layers"]
    torch.manual_seed(0)
    with device:
        model: Any = AutoModelForCausalLM.from_config(AutoConfig.for_model(**shape), dtype=dtype).eval()
    parameters = sum(weights.numel() for weights in model.model.layers.parameters())
    exams = {
        shots: exam(options.subjects, options.questions, shots, shape["vocab_size"])
        for shots in options.shots
    }
    plainly(model, exams[options.shots[0]][:1])  # warms up
    plain = {n: timed(partial(plainly, model, exams[n][: 4 * PLAIN_PROMPTS]), device) for n in exams}

    engine, rate = Engine(model), matrix_rate(dtype, device)
    print(f"{options.shape}, {options.dtype} on {device}: {parameters / 1e6:,.0f}M parameters in its layers")
    print(f"Matrices: {rate / 1e9:,.0f} GFLOP/s")
    scored(engine, exam(1, 1, 0, shape["vocab_size"]))
    for shots, queries in exams.items():
        scores, seconds = timed(partial(scored, engine, queries), device)
        tokens = cut([query.context for query in queries], [0] * len(queries), sys.maxsize)[0].tokens
        truth, plain_seconds = plain[shots]
        error = max(abs(scores[index] - value) for index, value in enumerate(truth))
        print(
            f"{shots}-shot: {tokens:,} distinct tokens in {seconds:.1f} s, "
            f"{2 * parameters * tokens / rate / seconds:.0%} of the limit; "
            f"{plain_seconds / len(truth) * len(queries) / seconds:.1f}x plain passes, "
            f"and within {error:.0e} of them"
        )
        if dtype == torch.float32 and error > 1e-3:
            sys.exit("That error is too large.")


if __name__ == "__main__":
    main()
