import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.yes_no import read_yes_no
from tests.support import DATA, real_data

# Model-written and model-labelled.
SAYS = {
    True: [
        *(
            "是的。",
            "“是”",
            "YES",
            "**Yes**, because nothing changes.",
            "是，因为重复调用不会改变状态。",
            "对",
            "答案是：是",
            "答案是是。",
        ),
        *(
            "这个例子符合定义。",
            "是否符合？是。",
            "Does it fit? Yes.",
            "It fits the definition.",
            "先看条件一，不满足吗？满足。\n结论：符合",
        ),
        *(
            "Answer: No\nWait, I misread. Final answer: Yes",
            "是。虽然看起来不符合，其实没有问题。",
            '{"answer": "yes"}',
            "屬於",
        ),
    ],
    False: [
        *(
            "否",
            "不。",
            "不是的",
            "no",
            "No, it isn't.",
            "答案是否。",
            "答案：不符合",
            "否，虽然它符合第一个条件。",
            "该例子不属于递归。",
        ),
        *(
            "It does not fit.",
            "The answer is no.",
            "每次调用都会加一。\n所以，否",
            "并不符合",
            "No - the state changes.",
            "False",
        ),
    ],
    None: [
        *(
            "",
            "是或否",
            "Yes or no",
            "Yes and no.",
            "No idea.",
            "不确定",
            "无法判断是否符合。",
            "可能符合",
            "It depends.",
            "是不是呢？",
        ),
        *(
            "这是一个好问题。",
            "是一种常见的说法",
            "Nothing to add.",
            "Yesterday it rained.",
            "<think>是",
            "是。\n否。",
            "对于这个问题，我不知道。",
        ),
        *(
            "它符合条件一，不符合条件二，看你怎么定义。",
            "I cannot say whether it fits.",
            "不知道",
            "否则就会出错",
        ),
    ],
}


@pytest.mark.parametrize(
    ("reply", "says"), [(reply, says) for says, replies in SAYS.items() for reply in replies]
)
def test_a_reply_is_read_as_a_reader_would(reply, says):
    assert read_yes_no(reply) is says


@real_data
def test_the_reported_cases():
    file = Path(DATA).parent / "cases" / "replies.jsonl"
    if not file.exists():
        pytest.skip("there are no reported replies beside RUNNER_DATA")
    cases = [case for case in map(json.loads, file.read_text().splitlines()) if case["kind"] == "yes_no"]
    assert [read_yes_no(case["reply"]) for case in cases] == [case["says"] for case in cases]


@given(st.text("是否不符合答案：yesno ,。\n?"), st.booleans())
def test_a_closing_statement_outweighs_whatever_came_before(before, says):
    assert read_yes_no(f"{before}。\n答案：{'是' if says else '否'}。") is says


def test_typical_replies():
    """The file is model-written and model-labelled."""
    lines = Path(__file__).with_name("yes_no_replies.jsonl").read_text(encoding="utf-8").splitlines()
    assert [case for case in map(json.loads, lines) if read_yes_no(case["reply"]) is not case["says"]] == []
