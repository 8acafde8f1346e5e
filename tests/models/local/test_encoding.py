import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from runner.errors import UsageError
from runner.models.base import ScoreRequest, TooLong
from runner.models.local.encoding import Encoder
from runner.models.local.template import ChatTemplate
from tests.support import SMOL

PIECES = [
    "答案",
    "：",
    "A",
    "B",
    " ",
    "\n",
    "Answer",
    ":",
    "12",
    "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
    "。",
    "'s",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=70).map("".join)
TURNS = "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"


@pytest.fixture(scope="module")
def smol():
    return AutoTokenizer.from_pretrained(SMOL)


@pytest.fixture(scope="module")
def merging():
    """In the manner of SentencePiece: it merges across any boundary, and marks start and end."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(split=False)
    corpus = [first + second for first in PIECES for second in PIECES] + ["答案：A"] * 50
    tokenizer.train_from_iterator(corpus, trainers.BpeTrainer(vocab_size=90, special_tokens=["<s>", "</s>"]))
    tokenizer.post_processor = processors.TemplateProcessing("<s> $A </s>", None, [("<s>", 0), ("</s>", 1)])
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, bos_token="<s>", eos_token="</s>")


@given(prompt=texts, continuations=st.lists(st.sampled_from(PIECES), min_size=2, max_size=4).map(tuple))
def test_the_tokens_are_those_of_prompt_plus_continuation(smol, merging, prompt, continuations):
    for tokenizer in (smol, merging):
        context, endings = Encoder(tokenizer, None, None).split(prompt, continuations)
        for text, ending in zip(continuations, endings, strict=True):
            assert [*context, *ending] == tokenizer.encode(prompt + text, add_special_tokens=False)


def test_a_letter_that_merges_with_the_prompt_is_scored_from_where_the_options_part(merging):
    first, second = Encoder(merging, None, None).queries(ScoreRequest("12\n答案：", ("A", "B"))).queries
    assert merging.convert_ids_to_tokens(first.context.tolist())[0] == "<s>"
    assert "：A" in merging.convert_ids_to_tokens(first.continuation.tolist())[-1]
    assert 1 not in [*first.context, *first.continuation]
    assert list(first.context) == list(second.context)


def test_a_cut_keeps_the_start_token_and_the_tail(merging):
    request = ScoreRequest("Answer:12\n" * 40, ("A", "B"), may_cut=True)
    whole = Encoder(merging, None, None).queries(request).queries[0]
    encoded = Encoder(merging, None, 12).queries(request)
    cut = encoded.queries[0].context
    assert list(cut) == [0, *whole.context[1 - len(cut) :]]
    assert encoded.tokens_cut == len(whole.context) - len(cut)
    assert max(len(cut) + len(query.continuation) - 1 for query in encoded.queries) == 12
    with pytest.raises(TooLong):
        Encoder(merging, None, 12).queries(ScoreRequest(request.prompt, request.continuations))


def before_answer(tokenizer, monkeypatch, template):
    monkeypatch.setattr(tokenizer, "chat_template", template)
    return ChatTemplate(tokenizer).before_answer("Q")


@pytest.mark.parametrize(
    ("opening", "ending"),
    [
        ("", "assistant\n"),
        ("<think>\n", "<think>\n\n</think>\n\n"),
        ("<seed:think>", "<seed:think>\n</seed:think>\n\n"),
        ("[THINK]", "[THINK][/THINK]"),
        ("{% if enable_thinking is false %}<think></think>{% endif %}", "<think></think>"),
    ],
)
def test_a_thinking_block_is_closed_before_the_letter(smol, monkeypatch, opening, ending):
    template = (
        TURNS + "{% if add_generation_prompt %}<|im_start|>assistant\n" + opening + "{{ '' }}{% endif %}"
    )
    assert before_answer(smol, monkeypatch, template).endswith(ending)


def test_a_template_with_channels_is_taken_to_the_final_one(smol, monkeypatch):
    template = (
        "{% for m in messages %}<s>{{ m.role }}{{ '<final>' if m.role == 'assistant' }}<m>{{ m.content }}"
        "{% endfor %}{{ '<s>assistant' if add_generation_prompt }}"
    )
    assert before_answer(smol, monkeypatch, template) == "<s>user<m>Q<s>assistant<final><m>"


def test_an_opening_that_we_cannot_close_is_refused(smol, monkeypatch):
    template = TURNS + "{% if add_generation_prompt %}<|im_start|>assistant\n◁ponder▷{% endif %}"
    with pytest.raises(UsageError, match=r"◁ponder▷.*chat_template=false"):
        before_answer(smol, monkeypatch, template)


def test_a_template_sees_a_fixed_date(smol, monkeypatch):
    assert before_answer(smol, monkeypatch, "{{ strftime_now('%Y') }}" + TURNS).startswith("2025")


def test_a_template_without_a_system_role_gets_it_in_the_users_turn(smol, monkeypatch):
    refusing = "{% if messages[0].role == 'system' %}{{ raise_exception('no') }}{% endif %}"
    monkeypatch.setattr(smol, "chat_template", refusing + "{{ messages | map(attribute='content') | list }}")
    turns = [{"role": "system", "content": "S"}, {"role": "user", "content": "U"}]
    assert ChatTemplate(smol).render(turns) == str(["S\n\nU"])
