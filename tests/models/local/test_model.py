import json
import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM, AutoTokenizer

from runner.models.local import team
from tests.support import DATA, SMOL, cli, real_data, sums, write_csv
from tests.support.tiny import plain_logprob, save_tiny

ONE_SUBJECT = "benchmark.subjects=[school_mathematics]"


def logprobs(ran):
    return {sample.id: sample.logprobs for sample in ran.samples}


@real_data
@pytest.mark.parametrize("case", range(4))
def test_float32_matches_what_lm_eval_computed(run, case):
    file = Path(DATA).parent / "cases" / "reference.json"
    if not file.exists():
        pytest.skip("there are no reference log-probabilities beside RUNNER_DATA")
    reference = json.loads(file.read_text())["runs"][case]
    ran = run(
        *(f"{key}={reference[key]}" for key in ("model", "benchmark", "shots")),
        f"benchmark.subjects=[{reference['subject']}]",
        "dtype=float32",
    )
    assert logprobs(ran) == {
        item: pytest.approx(row, abs=1e-3) for item, row in reference["logprobs"].items()
    }


def test_the_real_model_matches_a_plain_pass_and_records_its_environment(run):
    ran = run("limit=1", "shots=1", "model.device=cpu")
    model = AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    for sample in ran.samples:
        tokens = tokenizer.encode(sample.prompt + "C")
        assert sample.logprobs[2] == pytest.approx(plain_logprob(model, tokens[:-1], tokens[-1:]), abs=1e-3)
    environment = ran.result.environment
    assert ran.result.model.name == SMOL
    assert (environment["dtype"], environment["engine"], environment["device"]) == ("float32", "trie", "cpu")
    assert len(environment["model_revision"]) == 40
    assert {"runner", "torch", "transformers", "attention"} <= environment.keys()


def test_the_same_command_twice_gives_identical_logprobs(run, tiny):
    for command in (run, cli):
        ran = command(f"model={tiny}", "dtype=bfloat16", "model.concurrency=20", "benchmark.rotate=true")
    first, second = ([(sample.id, sample.rotations) for sample in folder.samples()] for folder in ran.folders)
    assert len(first) == 48
    assert first == second


def test_a_short_and_a_long_prompt_score_the_same_alone_and_together(run, tiny):
    rows = sums(2)
    rows[1][1] *= 60
    ask = [f"model={tiny}", "benchmark=choices"]
    together = logprobs(run(*ask, f"benchmark.data={write_csv('both.csv', rows)}"))
    for row in rows:
        [(item, alone)] = logprobs(run(*ask, f"benchmark.data={write_csv('one.csv', [row])}")).items()
        assert alone == pytest.approx(together[item], abs=1e-3)


def test_a_context_that_fits_three_of_five_examples(run, tiny):
    ask = [f"model={tiny}", ONE_SUBJECT, "limit=1"]
    [three] = run(*ask, "shots=3").samples
    ran = run(*ask, "shots=5", f"model.context_length={three.usage.input_tokens}")
    [fitted] = ran.samples
    assert (fitted.prompt, fitted.logprobs) == (three.prompt, three.logprobs)
    assert (fitted.shots_used, fitted.truncated, fitted.tokens_cut) == (3, True, 0)
    assert not three.truncated
    assert ran.result.metrics["truncated_examples_dropped"] == 1
    assert "too long" in ran.out


def test_one_question_longer_than_the_context_keeps_its_tail(run, tiny):
    rows = sums(30)
    rows[7][1] = "很长的问题。" * 100
    ran = run(
        f"model={tiny}",
        "benchmark=choices",
        f"benchmark.data={write_csv('q.csv', rows)}",
        "model.context_length=64",
    )
    [cut] = [sample for sample in ran.samples if sample.truncated]
    tokens = AutoTokenizer.from_pretrained(tiny).encode(cut.prompt + "A")
    model = AutoModelForCausalLM.from_pretrained(tiny)
    assert cut.logprobs[0] == pytest.approx(plain_logprob(model, tokens[-65:-1], tokens[-1:]), abs=1e-3)
    assert cut.tokens_cut == len(tokens) - 65
    assert (ran.code, ran.result.metrics["truncated_question_cut"]) == (0, 1)
    assert "too long" not in ran.out  # 1 in 30 is under 5%


@pytest.mark.parametrize(("value", "phrase"), [(torch.nan, "NaN"), (0.0, "all equal")])
def test_broken_weights_are_an_error_and_not_a_score(run, value, phrase):
    model = save_tiny("broken")
    model.lm_head.weight.data.fill_(value)
    model.save_pretrained("broken")
    ran = run("model=broken", "limit=1")
    assert (ran.code, ran.result.status) == (1, "failed")
    assert phrase in ran.err
    assert "accuracy" not in ran.result.metrics


def test_new_weights_in_the_same_folder_are_a_new_model(run):
    save_tiny("checkpoint", seed=1)
    old = run("model=checkpoint", "limit=1")
    shutil.copytree("checkpoint", "模型 副本")
    Path("模型 副本/optimizer.pt").write_text("not part of the model")
    assert run("model=模型 副本", "limit=1").result.model.hash == old.result.model.hash
    run("model=checkpoint", "limit=1")
    save_tiny("checkpoint", seed=2)
    new = run("model=checkpoint", "limit=1")
    assert new.result.model.hash != old.result.model.hash
    assert all(row != logprobs(old)[item] for item, row in logprobs(new).items())


def test_a_sweep_loads_each_model_once(run, monkeypatch):
    for seed, name in enumerate("ab"):
        save_tiny(name, seed)
    loads, load = [], team.load
    monkeypatch.setattr(team, "load", lambda weights: loads.append(weights) or load(weights))
    ran = run("shots=0,1", "model.chat_template=false,true", "model=./a,./b", "limit=1", "-m")
    assert (ran.code, len(ran.folders), len(loads)) == (0, 8, 2)
    assert len({folder.result().model.hash for folder in ran.folders}) == 4


def test_the_chat_template_wraps_the_prompt(run, tiny):
    [sample] = run(f"model={tiny}", ONE_SUBJECT, "limit=1", "model.chat_template=true").samples
    tokenizer = AutoTokenizer.from_pretrained(tiny)
    turn = [{"role": "user", "content": sample.prompt}]
    tokens = tokenizer.encode(
        tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True) + "B"
    )
    model = AutoModelForCausalLM.from_pretrained(tiny)
    assert sample.logprobs[1] == pytest.approx(plain_logprob(model, tokens[:-1], tokens[-1:]), abs=1e-3)


def test_auto_dtype_ignores_the_checkpoints_and_the_path_is_recorded(run):
    save_tiny("half", family="mistral", sliding_window=16).to(torch.bfloat16).save_pretrained("half")
    environment = run("model=half", "limit=1", "model.device=cpu").result.environment
    assert [environment[key] for key in ("dtype", "engine", "engine_reason")] == [
        "float32",
        "plain",
        "sliding window",
    ]


def test_unusable_checkpoints_are_refused_by_cause(run, tiny):
    def copy(name):
        return shutil.copytree(tiny, Path(name))

    weights = load_file(tiny / "model.safetensors")
    del weights["model.layers.0.mlp.up_proj.weight"]
    save_file(weights, copy("partial") / "model.safetensors")
    assert run("model=partial").refused("up_proj", "random")

    (copy("cut") / "model.safetensors").write_bytes(b"short")
    assert run("model=cut").refused("Can't load")

    for file in copy("mute").glob("tokenizer*"):
        file.unlink()
    assert run("model=mute").refused("tokenizer")

    config = {"model_type": "own", "auto_map": {"AutoConfig": "code.Config"}}
    (copy("remote") / "config.json").write_text(json.dumps(config))
    Path("remote/code.py").write_text("open('ran', 'w')")
    assert run("model=remote").refused("model.trust_remote_code=true")
    assert not Path("ran").exists()

    for family, setting in (
        ("llama", {"is_causal": False}),
        ("gemma", {"use_bidirectional_attention": True}),
    ):
        (copy(family) / "config.json").write_text(json.dumps({"model_type": family} | setting))
        assert run(f"model={family}").refused("no causal language model")

    assert run("model=./nowhere").refused("not a folder")
    assert run(f"model={tiny}", "model.context_length=5000").refused("beyond", "4096")
    assert run(f"model={tiny}", "model.device=gpu").refused("no device")


def test_thinking_goes_through_the_template(run, tiny):
    ask = [f"model={tiny}", ONE_SUBJECT, "limit=1", "shots=0", "scoring=generate", "model.max_tokens=2"]
    [thinking], [templated] = (
        run(*ask, f"model.{key}=true").samples for key in ("thinking", "chat_template")
    )
    assert thinking.usage.input_tokens == templated.usage.input_tokens


def test_replies_written_in_a_batch_stay_within_the_context(run):
    save_tiny(
        "neo",
        family="gpt_neo",
        max_position_embeddings=400,
        attention_types=[[["global"], 2]],
        num_layers=2,
        num_heads=4,
    )
    assert run("model=./neo", "limit=1", "shots=0", "scoring=generate").code == 0


def test_concept_prompts_that_do_not_fit_are_warned_of(run, tiny):
    ask = ["benchmark=concepts", "benchmark.concepts=[recursion]"]
    result = run(f"model={tiny}", "model.context_length=64", *ask).result
    assert result.metrics["truncated"] == 1
    assert any("don't fit the context" in warning for warning in result.warnings)
