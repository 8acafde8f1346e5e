import copy

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from runner.models.chat import ChatRequest, Message, Tool, ToolCall
from runner.models.local.chatting import Chat
from runner.models.local.encoding import Encoder
from runner.models.local.engine import Engine
from runner.models.local.generation import Prompt
from runner.models.local.tools import read_calls
from tests.support import SMOL
from tests.support.families import PLAIN, TRIE, exam
from tests.support.tiny import save_tiny, tiny_model

SHELL = Tool("shell", "Run a command", {"type": "object"})


@torch.no_grad()
def greedy(model, prompt):
    """The definition: a whole forward pass for each token."""
    written = []
    while not written or not prompt.is_over(written):
        written.append(
            int(model(torch.tensor([[*prompt.tokens, *written]]), use_cache=False).logits[0, -1].argmax())
        )
    return written


# Dynamic RoPE is left out: with a cache it is, by design, not what a whole pass computes.
@pytest.mark.parametrize(("family", "changes"), [*TRIE, *PLAIN[:-2]])
def test_batched_generation_is_plain_greedy_decoding(family, changes):
    model = tiny_model(family, **changes)
    model.generation_config.repetition_penalty = 5.0
    prompts = [
        Prompt(query.context, 2 + n % 7, lambda written: written[-1] % 9 == 0)
        for n, query in enumerate(exam()[::4])
    ]
    truth = {index: greedy(model, prompt) for index, prompt in enumerate(prompts)}
    engine = Engine(model)
    for engine.budget in (512, 9):
        assert {index: tokens for step in engine.generate(prompts) for index, tokens in step.items()} == truth


def test_a_long_reply_and_a_shared_prefix_that_is_read_once():
    model, contexts = tiny_model("llama"), [query.context for query in exam()[16:32:4]]
    prompts = [Prompt(context, 70, lambda _: False) for context in contexts]
    truth = [greedy(copy.deepcopy(model), prompt) for prompt in prompts]
    engine, fed = Engine(model), []
    model.get_input_embeddings().register_forward_pre_hook(lambda _, inputs: fed.append(inputs[0].numel()))
    written = {index: tokens for step in engine.generate(prompts) for index, tokens in step.items()}
    assert [written[index] for index in range(4)] == truth
    prefixes = {tuple(context[: end + 1]) for context in contexts for end in range(len(context))}
    assert fed == [len(prefixes)] + [4] * 69


def test_the_real_model_writes_what_transformers_writes(run):
    ran = run(
        "scoring=generate",
        "shots=2",
        "limit=2",
        "benchmark.subjects=[school_mathematics]",
        "model.device=cpu",
    )
    model, tokenizer = (
        AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32),
        AutoTokenizer.from_pretrained(SMOL),
    )
    for sample in ran.samples:
        tokens = tokenizer(sample.prompt, return_tensors="pt").input_ids
        written = model.generate(tokens, max_new_tokens=sample.usage.output_tokens, do_sample=False)
        assert tokenizer.decode(written[0, tokens.shape[1] :]).startswith(sample.reply)
        assert (sample.status, sample.prediction) == ("ok", sample.reply.strip())


def test_a_local_reply_that_reaches_its_limit_is_cut_off(run, tiny):
    ran = run(f"model={tiny}", "scoring=cot", "limit=1", "model.max_tokens=5")
    assert {(sample.reason, sample.usage.output_tokens) for sample in ran.samples} == {("cut_off", 5)}


def test_broken_weights_are_an_error_when_generating_too(run):
    model = save_tiny("broken")
    model.lm_head.weight.data.fill_(torch.nan)
    model.save_pretrained("broken")
    ran = run("model=broken", "scoring=generate", "limit=1")
    assert (ran.code, "NaN" in ran.err) == (1, True)


@pytest.mark.parametrize(
    "template",
    [
        None,
        "{{ tools | tojson }}{% for m in messages %}{{ m.content }}"
        "{{ m.tool_calls | tojson if m.tool_calls }}{% endfor %}",
    ],
    ids=["ignores tools", "knows tools"],
)
def test_tools_calls_and_results_reach_the_model_and_its_call_comes_back(template):
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    tokenizer.chat_template = template or tokenizer.chat_template
    chat = Chat(Encoder(tokenizer, None, 2048), frozenset({2}), None, False)
    history = (
        Message("user", "Look around."),
        Message("assistant", "", (ToolCall("1", "shell", {"command": "pwd"}),)),
        Message("tool", "/workspace", tool_call_id="1"),
    )
    prompt, turn = chat.begin(ChatRequest(history, (SHELL,)))
    assert all(part in tokenizer.decode(prompt.tokens) for part in ("Run a command", '"pwd"', "/workspace"))
    written = tokenizer.encode(
        'Next. <tool_call>{"name": "shell", "arguments": {"command": "ls"}}</tool_call>'
    )
    reply = turn.reply(prompt, [*written, 2], 0)
    assert (reply.text, reply.stop, reply.tool_calls[0].arguments) == (
        "Next.",
        "tool_calls",
        {"command": "ls"},
    )


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        (
            '<tool_call>[{"name": "f", "arguments": {"a": 1}}, {"name": "f", "arguments": "{}"}]</tool_call>',
            [{"a": 1}, {}],
        ),
        ('[TOOL_CALLS][{"name": "f", "arguments": {"a": 1}}]', [{"a": 1}]),
        ('{"name": "f", "parameters": {"a": 1}}', [{"a": 1}]),
        ('<tool_call>{"name": "f", "argu', [None]),
        ("<think>maybe <tool_call>{}</tool_call></think>No call.", []),
        ("<think>maybe <tool_call>{}</tool_call>, or", []),
        ("<seed:think>maybe <tool_call>{}</tool_call></seed:think>No call.", []),
        ('[THINK]Not [TOOL_CALLS]{}[/THINK][TOOL_CALLS][{"name": "f", "arguments": {"a": 1}}]', [{"a": 1}]),
        ('<tool_call>{"name": "f", "arguments": {"a": "</think>"}}</tool_call>', [{"a": "</think>"}]),
        ('<think>So.</think>\n{"name": "f", "parameters": {"a": "<think>"}}', [{"a": "<think>"}]),
    ],
)
def test_the_common_ways_of_writing_a_call(text, arguments):
    assert [call.arguments for call in read_calls(text, 1)[1]] == arguments
