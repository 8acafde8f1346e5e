import copy
import random
import subprocess
import sys

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.errors import RunError
from runner.models.local import attention, kernels, trie
from runner.models.local.engine import Engine
from runner.models.local.rows import Query, as_tokens
from tests.support import ROOT
from tests.support.families import PLAIN, TRIE, exam
from tests.support.tiny import plain_logprob, tiny_model


def scores(engine, queries):
    answers = {index: score for found in engine.score(queries) for index, score in found.items()}
    return [answers[index] for index in range(len(queries))]


@pytest.fixture
def two_lanes(monkeypatch):
    monkeypatch.setattr(trie, "FEWEST_TO_HALVE", 2)
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(threads)


def expected(model, queries):
    return [plain_logprob(copy.deepcopy(model), query.context, query.continuation) for query in queries]


@pytest.mark.parametrize(
    ("path", "family", "changes"),
    [*(("trie", *case) for case in TRIE), *(("plain", *case) for case in PLAIN)],
)
def test_both_paths_match_a_plain_forward_pass(path, family, changes, two_lanes):
    model, queries = tiny_model(family, **changes), exam()
    truth = expected(model, queries)
    engine = Engine(model)
    assert engine.path.name == path
    assert max(truth) - min(truth) > 1
    for engine.budget in (512, 17):
        assert scores(engine, queries) == pytest.approx(truth, abs=2e-4)


def test_the_kernels_of_other_devices_match_too(monkeypatch):
    monkeypatch.setattr(kernels, "HAS_ONEDNN", False)
    model, queries = tiny_model("qwen3"), exam()
    truth = expected(model, queries)
    assert scores(Engine(model), queries) == pytest.approx(truth, abs=2e-4)


def test_a_class_from_outside_transformers_takes_the_plain_path():
    model = tiny_model("llama")
    model.__class__ = type("Remote", (type(model),), {"__module__": "transformers_modules.someone"})
    assert Engine(model).obstacle == "remote code"


sequences = st.lists(st.integers(3, 5), min_size=1, max_size=7).map(as_tokens)


@given(st.lists(st.builds(Query, sequences, sequences), min_size=1, max_size=8), st.integers(1, 20))
def test_any_trie_at_any_budget(queries, budget):
    model = tiny_model("llama")
    truth = [plain_logprob(model, query.context, query.continuation) for query in queries]
    engine = Engine(model)
    engine.budget = budget
    assert scores(engine, queries) == pytest.approx(truth, abs=2e-4)


def test_work_that_was_left_unfinished_does_not_disturb_the_next():
    model, queries = tiny_model("llama"), exam()
    truth = expected(model, queries)
    engine = Engine(model)
    engine.budget = 16
    abandoned = engine.score(queries[:4])
    next(abandoned)
    found = {}
    for answers in engine.score(queries):
        found |= answers
        abandoned.close()
    assert [found[index] for index in range(len(queries))] == pytest.approx(truth, abs=2e-4)


def watch_passes(engine, limit=None):
    sizes = []

    def count(_, inputs):
        if limit is not None and inputs[0].numel() > limit and len(sizes) > 1:
            raise torch.OutOfMemoryError("CUDA out of memory")
        sizes.append(inputs[0].numel())

    engine.model.get_input_embeddings().register_forward_pre_hook(count)
    return sizes


def test_each_distinct_prefix_is_computed_once_within_the_budget():
    draw = random.Random(1)
    header = [draw.randrange(97) for _ in range(60)]
    prompts = [header + [draw.randrange(97) for _ in range(10)] for _ in range(20)]
    engine = Engine(tiny_model("llama"))
    engine.budget, sizes = 32, watch_passes(engine)
    scores(engine, [Query(as_tokens(prompt), as_tokens([end])) for prompt in prompts * 2 for end in range(4)])
    assert sum(sizes) == len({tuple(prompt[:end]) for prompt in prompts for end in range(1, 71)})
    assert max(sizes) == 32


def test_logits_are_held_to_the_budget_whatever_the_vocabulary():
    engine = Engine(tiny_model("llama", vocab_size=1 << 17))
    engine.budget, held = 16, []
    engine.model.get_output_embeddings().register_forward_hook(lambda *call: held.append(call[2].numel()))
    scores(engine, [Query(as_tokens([1]), as_tokens(range(40)))])
    assert max(held) == 16 << 15


@pytest.mark.parametrize(("family", "budget", "limit"), [("llama", 64, 20), ("bloom", 256, 100)])
def test_running_out_of_memory_halves_the_budget_and_goes_on(family, budget, limit):
    model, queries = tiny_model(family), exam()
    truth = expected(model, queries)
    engine = Engine(model)
    engine.budget = budget
    watch_passes(engine, limit)
    assert scores(engine, queries) == pytest.approx(truth, abs=2e-4)
    assert engine.budget == budget // 4


def test_running_out_of_memory_for_good_says_what_to_try(two_lanes):
    engine = Engine(tiny_model("llama"))
    engine.budget = 16
    watch_passes(engine, limit=0)
    with pytest.raises(RunError, match="device_map"):
        scores(engine, exam())


@pytest.mark.parametrize("family", ["llama", "bloom"])
def test_bfloat16_logits_do_not_tie(family):
    model = tiny_model(family).to(torch.bfloat16)
    queries = [Query(as_tokens([3, 4, 5]), as_tokens([token])) for token in range(97)]
    assert len(set(expected(model, queries))) < 97
    assert len(set(scores(Engine(model), queries))) == 97


def test_weights_that_accelerate_offloads_score_the_same(tmp_path):
    model, queries = tiny_model("llama"), exam()
    model.save_pretrained("saved")
    places = {"model.embed_tokens": "cpu", "model.layers.0": "cpu", "model.layers.1": "disk"}
    places |= {"model.norm": "cpu", "model.rotary_emb": "cpu", "lm_head": "disk"}
    spread = type(model).from_pretrained("saved", device_map=places, offload_folder=tmp_path / "offload")
    assert scores(Engine(spread), queries) == pytest.approx(expected(model, queries), abs=2e-4)


@pytest.mark.parametrize(("size", "offset"), [(1, 0), (3, 0), (30, 0), (1, 40)])
def test_bfloat16_attention_is_as_near_to_float32_as_its_rounding_allows(size, offset):
    """Also where scores lie far apart, or far from zero."""
    torch.manual_seed(0)
    query, keys, values = (torch.randn(heads, tokens, 64) for heads, tokens in ((6, 40), (2, 300), (2, 300)))
    query, keys, values = (states.bfloat16() for states in (query * size, keys + offset, values))
    seen = torch.ones(40, 300, dtype=torch.bool).tril(260)
    truth = torch.nn.functional.scaled_dot_product_attention(
        query.double(), keys.double(), values.double(), seen, enable_gqa=True
    )
    found = [attention.attend(query, keys, values, 1 / 8)]
    if attention.may_widen(query):
        widened, own_keys, own_values = attention.widen(query, keys[:, -40:], values[:, -40:], 1 / 8)
        _, *earlier = attention.widen(keys[:, :-40], keys[:, :-40], values[:, :-40], 1 / 8)
        path = [torch.cat(parts, 1) for parts in zip(earlier, (own_keys, own_values), strict=True)]
        found.append(attention.attend_widened(widened, *path))
    for output in found:
        assert (output - truth).norm() / truth.norm() < 2**-8


def test_the_engine_and_its_benchmark_need_only_torch_and_transformers():
    ours = ["hydra", "omegaconf", "mlflow", "pydantic", "rich", "scipy", "accelerate", "psutil", "pyarrow"]
    program = f"import runpy, sys; sys.modules.update(dict.fromkeys({ours})); del sys.argv[0]; "
    program += "runpy.run_path(sys.argv[0], run_name='__main__')"
    small = [
        "--shape=smollm2-135m",
        "--layers=2",
        "--dtype=float32",
        "--subjects=1",
        "--questions=4",
        "--shots=1",
    ]
    said = subprocess.check_output(
        [sys.executable, "-c", program, ROOT / "scripts/benchmarks/engine.py", *small]
    )
    assert b"of the limit" in said
