"""Questions as people save them."""

import datetime
import json
import shutil
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from runner import tables
from runner.benchmarks.choice.questions import parse, table_reader
from runner.errors import UsageError
from tests.support import HEADER, own_model, sums, write, write_csv

ROWS = [
    ["1", "什么是 ${x}，{{y}}？", "None", "NA", "007", "1.0", "B"],
    ["2", '<script>"a";b</script>\n=1+1', "{0}", "a,b", "null", "true", "D"],
    ["3", "=1+1", "1", "2", "", "", "B"],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def read(path, notation="auto", encoding="utf-8"):
    return parse([("all", row) for row in table_reader(encoding, None).read(Path(path))], notation)


def workbook(path, *sheets):
    book = Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"表{number}")
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def with_answers(*answers):
    return [[*row[:-1], answer] for row, answer in zip(ROWS, answers, strict=True)]


def listed(dump=lambda options: options, answers="BDB"):
    return [
        {"id": row[0], "question": row[1], "choices": dump(list(filter(None, row[2:6]))), "answer": answer}
        for row, answer in zip(ROWS, answers, strict=True)
    ]


def listed_csv(dump):
    return write_csv("q.csv", [list(row.values()) for row in listed(dump)], list(listed()[0]))


FORMS = {
    "bom": lambda: write_csv("q.csv", ROWS, encoding="utf-8-sig"),
    "lf": lambda: write_csv("q.csv", ROWS, lineterminator="\n"),
    "semicolons": lambda: write_csv("q.csv", ROWS, delimiter=";"),
    "tabs": lambda: write_csv("Q.TSV", ROWS, delimiter="\t"),
    "letters as typed": lambda: write_csv("q.csv", with_answers("b", " D ", "Ｂ")),
    "answers as text": lambda: write_csv("q.csv", with_answers("NA", "true", "2")),
    "other case": lambda: write_csv("q.csv", ROWS, ["ID", " Question ", "a", "b", "c", "d", "ANSWER"]),
    "chinese header": lambda: write_csv(
        "q.csv", ROWS, ["序号", "题目", "选项A", "选项B", "选项C", "选项D", "答案"]
    ),
    "empty rows": lambda: write_csv("q.csv", [[], ROWS[0], [""] * 7, [" "], *ROWS[1:], []]),
    "title": lambda: write_csv("q.csv", [[], HEADER, *ROWS], ["期末考试, 2026"], delimiter=";"),
    "header again": lambda: write_csv("q.csv", [ROWS[0], HEADER, *ROWS[1:]]),
    "spare columns": lambda: write_csv("q.csv", [["", *row, "", ""] for row in ROWS], ["", *HEADER, "", ""]),
    "spaces after separators": lambda: write(
        "q.csv",
        "\n".join(", ".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in ROWS).join(
            [", ".join(HEADER) + "\n", "\n"]
        ),
    ),
    "ids as pandas writes them": lambda: write_csv("q.csv", [[f"{row[0]}.0", *row[1:]] for row in ROWS]),
    "jsonl": lambda: write("q.jsonl", "\n" + jsonl(RECORDS)),
    "json": lambda: write("q.json", json.dumps(RECORDS, indent=2)),
    "list": lambda: write("q.jsonl", jsonl(listed())),
    "mapping": lambda: write(
        "q.jsonl", jsonl(listed(lambda options: dict(zip("abcd", options, strict=False))))
    ),
    "json list in a cell": lambda: listed_csv(json.dumps),
    "python list in a cell": lambda: listed_csv(repr),
    "parquet": lambda: (
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(listed()), "q.parquet") or "q.parquet"
    ),
    "xlsx": lambda: workbook("q.xlsx", [["说明"]], [["期末考试"], HEADER, [], *ROWS]) and "q.xlsx",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(form):
    clean = read(write_csv("clean.csv", ROWS))
    assert [(q.text, q.options, q.letter) for q in clean] == [
        (row[1], tuple(filter(None, row[2:6])), row[6]) for row in ROWS
    ]
    assert read(FORMS[form]()) == clean


cells = st.text(st.characters(exclude_categories=["Cs"]), min_size=1).filter(str.strip)


@given(cells, st.lists(cells, min_size=2, max_size=10), st.sampled_from(",;\t|"))
def test_any_text_comes_through_unchanged(text, options, separator):
    header = ["question", *"ABCDEFGHIJ"[: len(options)], "answer"]
    [question] = read(write_csv("q.csv", [[text, *options, "B"]], header, delimiter=separator))
    assert (question.text, list(question.options), question.answer) == (text.strip(), options, 1)


@given(st.binary(max_size=200), st.sampled_from(tables.SUFFIXES))
def test_any_bytes_are_read_or_explained(data, suffix):
    file = Path("q" + suffix)
    file.write_bytes(b"question,A,B\n" * (suffix == ".csv") + data)
    try:
        assert all(len(question.options) == 2 for question in read(file))
    except UsageError as error:
        assert file.name in str(error)


def test_json_numbers_keep_their_spelling():
    [question] = read(write("q.jsonl", '{"question": 12, "choices": [1.0, 1.50, 1e3, true], "answer": "A"}'))
    assert question.options == ("1.0", "1.50", "1e3", "true")


def test_excel_numbers_read_as_they_are_shown_and_dates_are_refused():
    book = workbook("q.xlsx", [HEADER, [1, "q", 7, 1, 0.125, 1234.5, "A"]])
    sheet = book["表0"]
    for cell, form in zip(sheet[2][2:6], ["000", "0.0", "0.0%", "#,##0.00"], strict=True):
        cell.number_format = form
    book.save("q.xlsx")
    assert read("q.xlsx")[0].options == ("007", "1.0", "12.5%", "1,234.50")
    workbook("q.xlsx", [HEADER, [1, "q", datetime.date(2026, 1, 2), 1, 2, 3, "A"]])
    with pytest.raises(UsageError, match=r"row 2, column A.*as text"):
        read("q.xlsx")


def test_numbered_answers_are_read_only_when_they_can_mean_one_thing():
    def answers(numbers, notation="auto"):
        rows = [{"question": "q", "choices": ["w", "x", "y", "z"], "answer": number} for number in numbers]
        return [question.letter for question in read(write("q.jsonl", jsonl(rows)), notation)]

    assert answers([0, 3]) == answers([1, 4]) == ["A", "D"]
    assert answers([1, 2], "from0") == ["B", "C"]
    with pytest.raises(UsageError, match=r"benchmark\.answers to from0 or from1"):
        answers([1, 2])


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        ([9, "q", 1, 2, 3, 4, "E"], "'E' is not among the options"),
        ([9, "q", 1, 2, "", "", "C"], "'C' is not among the options (A to B)"),
        ([9, "q", 1, 2, 3, 4, "AB"], "'AB' is not among"),
        ([0, "q", 1, 2, 3, 4, "A"], "'0' is already used at q.csv, row 2"),
        ([9, "q", 1, 2, 3, 4, ""], "no answer"),
        ([9, "", 1, 2, 3, 4, "A"], "question is empty"),
        ([9, "q", 1, "", 3, 4, "A"], "option B is empty"),
        ([9, "q", 1, "", "", "", "A"], "2 to 10 options"),
        ([9, "q", "r", 1, 2, 3, 4, "A"], "more cells"),
    ],
)
def test_a_bad_row_is_named_before_any_model_is_loaded(run, row, phrase):
    write_csv("q.csv", [*sums(2), row])
    ran = run(own_model("MustNotLoad"), "benchmark=choices", "benchmark.data=q.csv")
    assert ran.refused("q.csv, row 4", phrase)
    assert not ran.folders


def test_an_open_quote_does_not_swallow_rows():
    with pytest.raises(UsageError, match=r"row 2.*quote"):
        read(write("q.csv", 'question,A,B,answer\n"open,1,2,A\nnext,1,2,B\n'))


def test_another_encoding_is_named_and_then_works(run):
    ask = ["model=oracle", "benchmark=choices"]
    clean = run(*ask, f"benchmark.data={write_csv('clean.csv', sums(4))}")
    ask.append(f"benchmark.data={write_csv('国标.csv', sums(4), encoding='gbk')}")
    assert run(*ask).refused("国标.csv", "benchmark.encoding=")
    assert run(*ask, "benchmark.encoding=gbk").result.fingerprint == clean.result.fingerprint


def test_odd_text_reaches_the_prompt_and_the_records_unchanged(run):
    ran = run("model=oracle", "benchmark=choices", f"benchmark.data={write_csv('q.csv', ROWS)}")
    assert ran.samples[0].prompt == "什么是 ${x}，{{y}}？\nA. None\nB. NA\nC. 007\nD. 1.0\nAnswer:"
    assert "什么是" in (ran.folder.path / "samples.jsonl").read_text(encoding="utf-8")


def test_a_folder_a_zip_and_the_hubs_layout_are_one_exam(run):
    for subject in ("law", "art_test"):
        for split, rows in (("dev", sums(2, 50)), ("val", sums(4))):
            write_csv(f"评测 集/exam/{split}/{subject}_{split}.csv", rows)
            name = "validation" if split == "val" else split
            write(
                f"hub/{subject}/{name}-00000-of-00001.jsonl",
                jsonl(dict(zip(HEADER, r, strict=True)) for r in rows),
            )
    write("评测 集/__MACOSX/exam/val/._law_val.csv", "junk")
    shutil.make_archive("考试", "zip", "评测 集")
    results = [
        run("model=oracle", "benchmark=choices", "shots=2", f"benchmark.data={data}").result
        for data in (Path("评测 集/exam").resolve(), "考试.zip", "hub")
    ]
    assert {result.fingerprint for result in results} == {results[0].fingerprint}
    assert list(results[0].protocol["subjects"]) == ["art_test", "law"]

    write("评测 集/exam/val/law_val.jsonl", jsonl(RECORDS))
    assert run("model=oracle", "benchmark=choices", "benchmark.data=评测 集").refused("twice")


def test_a_file_beyond_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(tables, "MOST_BYTES", 100)
    with pytest.raises(UsageError, match="the limit"):
        read(write_csv("q.csv", sums(20)))


def test_no_questions_are_dropped_or_regrouped_silently(run):
    def ran(data):
        return run(own_model("MustNotLoad"), "benchmark=choices", f"benchmark.data={data}")

    workbook("sheets.xlsx", [HEADER, *sums(2)], [["id", "stem", *"ABCD", "answer"], *sums(2)])
    assert ran("sheets.xlsx").refused("sheet 表1")
    workbook("merged.xlsx", [["subject", *HEADER], ["数学", *sums(1)[0]], [None, *sums(1, 1)[0]]])
    assert ran("merged.xlsx").refused("row 3", "Unmerge")
    assert ran(write_csv("q.csv", sums(2), [*HEADER[:-1], "label"])).refused("'label'", "name it answer")
    assert ran(write("q.jsonl", '{"question": "q", "choices": "{1: 2}"}')).refused("should be a list")
    for name in ("mixed/math.csv", "mixed/history_val.csv", "old/math.csv", "old/history.xls"):
        write_csv(name, sums(2))
    assert ran("mixed").refused("math.csv names no split")
    assert ran("old").refused("history.xls")
