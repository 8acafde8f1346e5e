import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from runner.benchmarks.choice.benchmark import MultipleChoice
from runner.contamination.matching import Index
from tests.support import DATA, real_data

TEXTS = {
    "long": ("在TCP连接建立的三次握手中，第二次握手报文的标志位是____。", ("SYN", "SYN和ACK", "ACK", "FIN")),
    "stock": (
        "下列说法正确的是____。",
        ("光年是时间单位", "声音可以在真空中传播", "冰的密度比水小", "铁不导电"),
    ),
    "tiny": ("1+1=", ("2", "3", "11", "10")),
    "english": (
        "Which of the following best explains why the sky looks blue at noon?",
        ("Scattering", "Mirrors"),
    ),
}


def wide(text):
    return "".join(chr(ord(c) + 0xFEE0) if "!" <= c <= "~" else c for c in text)


def plain(stem, options):
    return stem + "".join(f"\n{letter}. {option}" for letter, option in zip("ABCD", options, strict=False))


FORMS = {
    "verbatim": plain,
    "wide": lambda *question: wide(plain(*question)),
    "normalised": lambda *question: unicodedata.normalize("NFKC", plain(*question)).lower(),
    "spaced": lambda *question: " ".join(plain(*question)),
    "unlabelled": lambda stem, options: "；".join([stem.replace("____", "（　）"), *options]),
}


def found(index, *documents, separate=True):
    return {(item, first) for item, first, _ in index.search(documents, separate)}


@pytest.fixture(scope="module")
def index():
    return Index(TEXTS)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("item", TEXTS)
def test_a_question_is_found_in_any_form(index, item, form):
    assert found(index, "无关的文字。", f"第 3 题：{FORMS[form](*TEXTS[item])} 解析略。", "") == {(item, 1)}


def test_a_distinctive_question_needs_no_options_but_a_stock_phrase_does(index):
    assert found(index, TEXTS["long"][0], TEXTS["english"][0]) == {("long", 0), ("english", 1)}
    assert not found(
        index,
        plain("下列说法正确的是____。", ["地球是方的", "铁不导电", "水往高处流", "月亮会发光"]),
        "1+1=2",
    )
    assert not found(index, "Which of the following best explains why prices rise?")


def test_a_question_may_span_lines_but_not_records(index):
    lines = plain(*TEXTS["stock"]).splitlines(keepends=True)
    assert list(index.search(["前文\n", *lines, "后文\n"], separate=False)) == [("stock", 1, 5)]
    assert not found(index, *lines)
    assert found(index, "", "", "".join(lines)) == {("stock", 2)}


@given(st.text(), st.text(), st.text(" \n，。!_\u200b", max_size=3))
def test_whatever_is_around_it_or_between_its_characters(index, before, after, between):
    assert ("long", 0) in found(index, before + between.join(TEXTS["long"][0]) + after)


def questions(name, split):
    benchmark = MultipleChoice(
        name=name, data=f"{DATA}/{name}", split=split, columns=["question", *"ABCD", "answer"]
    )
    benchmark.prepare(frozenset({"score"}))
    return benchmark.texts()


@real_data
@pytest.mark.parametrize("name", ["ceval", "mmlu"])
def test_every_real_question_is_found_where_it_was_planted(name):
    texts, filler = questions(name, "val"), [stem for stem, _ in questions("cmmlu", "test").values()]
    index, draw = Index(texts), random.Random(0)
    for form in FORMS.values():
        planted = [draw.choice(filler) + form(*text) + draw.choice(filler) for text in texts.values()]
        assert {(item, n) for n, item in enumerate(texts)} - found(index, *planted) == set()


@real_data
def test_under_1_percent_of_ceval_matches_cmmlus_text_falsely():
    def letters(text):
        return "".join(filter(str.isalnum, text)).lower()

    texts, corpus = questions("ceval", "val"), [plain(*text) for text in questions("cmmlu", "test").values()]
    finds = found(Index(texts), *corpus)
    duplicates = {
        item for item, n in finds if len(stem := letters(texts[item][0])) > 12 and stem in letters(corpus[n])
    }
    assert len({item for item, _ in finds} - duplicates) < 0.01 * len(texts)
