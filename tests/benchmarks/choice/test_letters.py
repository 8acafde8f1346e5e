import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.choice.letters import read_letter
from tests.support import DATA, real_data

OPTIONS = ["交换机", "错误", "Paris", "路由器"]

# Model-written and model-labelled.
SAYS = {
    "A": [
        *(
            "A",
            "a",
            " A.\n",
            "Ａ",
            "【A】",
            "A. 交换机",
            "交换机",
            "答案：A",
            "答案是：\n\n**A. 交换机**",
            "选A",
            "应选 A 项。",
        ),
        *(
            "The answer is A because it switches.",
            "Option A is correct.",
            "A\n\n解析：B 不对，C 也不对。",
            "<answer>A</answer>",
        ),
        *(
            "答案是A，B项错误。",
            "答案不是B，而应该是A。",
            "答案：C\n不对，我算错了。最终答案：A",
            "A是正确的。",
            "正确的是A",
        ),
        "A\n\n下列哪个是水果？\nA. 铁\nB. 梨\nC. 铜\nD. 锡\n答案：B",
    ],
    "B": [
        *(
            "B. 错误",
            "B、错误",
            "(b)",
            "B)",
            "答案为B",
            "正確答案：B",
            "所以答案是B。",
            "故选：B",
            "**B**",
            "选项B",
            "答案：选项 B",
        ),
        *(
            "I would choose B.",
            "Final answer: **B**",
            "The correct option is (B)",
            r"\boxed{B}",
            "It's B.",
            "answer is b.",
        ),
        *(
            "A. 不对，因为……\nB. 对的\nC. 不对\n\n答案：B",
            "如果答案是A，就矛盾了。所以选B。",
            "有人会误选A。答案是B。",
        ),
        *(
            "A项错误，B项正确，C项错误。",
            "先算面积，再除以二。\n\nB",
            "The answer is B, not A.",
            '{"answer": "B"}',
            "答案：B（A、C、D 都不对）",
        ),
    ],
    "C": [
        *(
            "Paris",
            "C. Paris",
            "c.",
            "Answer: C - Paris",
            "想一想</think>C",
            "[THINK]A?[/THINK]C",
            "答案是C，A、B、D都错。",
        ),
        *(
            "Answer A is wrong. The answer is C.",
            "The answer is C, and A is wrong.",
            "答案是A吗？不是。答案是C。",
            "C 是对的",
        ),
        *(
            "经过分析，应该是C。",
            "维生素A缺乏会导致夜盲，本题选C。",
            "答案：C\n\n选项A是干扰项，选择B的同学忽略了条件。",
        ),
    ],
    None: [
        *(
            "",
            "E",
            "答案：E",
            "答案：AB",
            "答案是A和C",
            "答案：A、B",
            "The answer is A or B.",
            "Answer: A, C",
            "A/B",
            "A、C 都正确",
        ),
        *(
            "答案不是A",
            "不选B",
            "A项错误",
            "The answer is not C.",
            "The answer is a router or so.",
            "C语言是一种编程语言。",
            "B超可以检查。",
        ),
        *(
            "A. 交换机\nB. 错误\nC. Paris\nD. 路由器",
            "I don't know.",
            "A good question!",
            "答案是A吗？",
            "<think>答案是A",
        ),
        *(
            "设集合A={1,2}，则需要更多条件。",
            "A正确，C也正确。",
            "答案是DNA。",
            "The answer is Both.",
            "抱歉，我无法回答。",
            "答案是A或者B",
        ),
    ],
}


@pytest.mark.parametrize(
    ("reply", "says"), [(reply, says) for says, replies in SAYS.items() for reply in replies]
)
def test_a_reply_is_read_as_a_reader_would(reply, says):
    assert read_letter(reply, OPTIONS) == says


@real_data
def test_the_reported_cases():
    file = Path(DATA).parent / "cases" / "replies.jsonl"
    if not file.exists():
        pytest.skip("there are no reported replies beside RUNNER_DATA")
    cases = [case for case in map(json.loads, file.read_text().splitlines()) if case["kind"] == "letter"]
    assert [read_letter(case["reply"], ["w", "x", "y", "z"]) for case in cases] == [
        case["says"] for case in cases
    ]


def test_the_pronoun_is_not_the_ninth_option():
    ten = list("0123456789")
    assert [read_letter(reply, ten) for reply in ("Answer: I think so", "Answer: I", "I'm unsure")] == [
        None,
        "I",
        None,
    ]


noise = st.lists(
    st.sampled_from(["答案", "是", "选", "A", "B", "d", " ", "\n", "。", "不", "(", "*", "or"]), max_size=30
).map("".join)


@given(noise, st.sampled_from("ABCD"))
def test_a_closing_statement_outweighs_whatever_came_before(before, letter):
    assert read_letter(f"{before}。\n所以答案是{letter}。", OPTIONS) == letter
    assert read_letter(f"<think>{before}</think>{letter}", OPTIONS) == letter


@given(st.text() | noise)
def test_any_text_gives_an_option_or_nothing(reply):
    assert read_letter(reply, OPTIONS[:2]) in ("A", "B", None)


def test_a_huge_reply_is_read_at_its_ends():
    assert read_letter("答案是 " * 500_000 + "。答案是D", OPTIONS) == "D"


def test_replies_that_discuss_retract_or_only_seem_to_answer():
    """The file is model-written and model-labelled."""
    lines = Path(__file__).with_name("hard_replies.jsonl").read_text(encoding="utf-8").splitlines()
    options = ["苹果", "香蕉", "橙子", "葡萄"]
    assert [c for c in map(json.loads, lines) if read_letter(c["reply"], options) != c["says"]] == []


def test_the_question_says_whether_the_true_or_the_false_option_is_chosen():
    questions = ("下列说法正确的是____。", "下列说法错误的是____。", "Which of these is false?")
    assert [read_letter("A项正确，B项错误。", OPTIONS, question) for question in questions] == ["A", "B", "B"]
