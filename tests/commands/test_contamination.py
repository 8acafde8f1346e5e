import json
import re
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from runner.benchmarks.choice.benchmark import MultipleChoice
from runner.contamination import corpus
from tests.support import knows, write
from tests.support.concepts import scripted

FILLER = "今天的天气很好，我们去公园散步。"
ITEM = "economics_basics/3"


@pytest.fixture(scope="module")
def planted():
    benchmark = MultipleChoice(name="sample")
    benchmark.prepare(frozenset({"score"}))
    stem, options = benchmark.texts()[ITEM]
    return "\n".join([stem, *options])


def scanned(run, *argv):
    ran = run("contamination", *argv, "benchmark=sample", "--workers", 2)
    assert ran.code == 0, ran.err
    return json.loads(Path("outputs/contamination.json").read_text())


@pytest.mark.parametrize("compression", ["", *corpus.OPENERS])
@pytest.mark.parametrize("kind", ["txt", "jsonl"])
def test_each_kind_of_file_is_searched_and_cleaned(run, monkeypatch, planted, kind, compression):
    monkeypatch.setattr(corpus, "BLOCK_BYTES", 70)  # so that the question straddles blocks
    record = (lambda text: json.dumps({"messages": [{"content": text}]})) if kind == "jsonl" else str
    clean = [f"{record(f'{FILLER}{n}')}\n" for n in range(9)]
    file = Path(f"c.{kind}{compression}")
    with corpus._open(file, "wb") as stream:
        stream.write("".join([*clean[:4], f"{record(planted)}\n", *clean[4:]]).encode())
    assert scanned(run, file, "--clean", "clean")["suspects"] == {ITEM: {"count": 1, "places": [f"{file}:5"]}}
    with corpus._open("clean" / file, "rb") as stream:
        assert stream.read().decode() == "".join(clean)


def test_parquet_in_a_folder(run, planted):
    Path("corpus/part").mkdir(parents=True)
    pyarrow.parquet.write_table(
        pyarrow.table({"n": [1, 2, 3], "text": [FILLER, planted, None]}), "corpus/part/a.parquet"
    )
    assert scanned(run, "corpus", "--clean", "clean")["suspects"][ITEM]["places"] == [
        "corpus/part/a.parquet:2"
    ]
    assert pyarrow.parquet.read_table("clean/part/a.parquet")["n"].to_pylist() == [1, 3]


def test_one_endless_line_is_read_in_pieces(run, monkeypatch, planted):
    monkeypatch.setattr(corpus, "BLOCK_BYTES", 100)
    assert (
        ITEM
        in scanned(run, write("c.txt", FILLER * 50 + planted.replace("\n", " ") + FILLER * 50))["suspects"]
    )


def test_what_cannot_be_read_is_never_reported_as_clean(run, planted):
    def ran(*argv):
        return run("contamination", *argv, "benchmark=sample")

    assert ran(write("gbk.txt", planted, "gbk")).refused("gbk.txt", "--encoding")
    assert ITEM in scanned(run, "gbk.txt", "--encoding", "gbk")["suspects"]
    assert ran(write("bad.jsonl", '{}\n\n{"cut": '), "--clean", "clean").refused("bad.jsonl, line 3")
    assert not list(Path("clean").iterdir())
    assert ran(write("bad.txt.gz", "not gzip")).refused("bad.txt.gz")
    assert ran(write("a.docx", "")).refused("a.docx")
    assert ran("gbk.txt", "--clean", ".").refused("overwrite")
    assert run("contamination", "gbk.txt").refused("benchmark=")


def test_the_report_splits_the_score(run, planted):
    scanned(run, write("c.txt", planted))
    folder = knows(run, "m", 1, forgot="economics_basics")
    assert run("report", folder, "--contamination", "outputs/contamination.json").code == 0
    cells = re.findall(r"<td[^>]*>([^<]*)</td>", Path("outputs/report.html").read_text())
    assert cells[:10] == [
        "All questions",
        "1",
        "0.0%",
        "47",
        "76.6%",
        "economics_basics",
        "1",
        "0.0%",
        "11",
        "0.0%",
    ]
    scanned(run, "c.txt", "limit=1")
    assert run("report", folder, "--contamination", "outputs/contamination.json").refused("doesn't cover")


def test_linked_folders_are_followed_but_not_in_a_circle(run, planted):
    write("real/a.txt", planted)
    write("corpus/b.txt", FILLER)
    Path("corpus/shard").symlink_to("../real")
    Path("real/back").symlink_to("../corpus")
    assert scanned(run, "corpus")["suspects"][ITEM]["places"] == ["corpus/shard/a.txt:1"]


def test_a_csv_is_searched_but_not_cleaned(run, planted):
    table = write("c.csv", f'1,"Quiz\n{planted}"\n2,"good"\n')
    assert ITEM in scanned(run, table)["suspects"]
    assert run("contamination", table, "benchmark=sample", "--clean", "clean").refused("c.csv", "JSONL")


def test_a_search_for_the_concepts_covers_a_judged_run(run):
    ask = ["benchmark=concepts", "benchmark.concepts=[recursion]"]
    judged = run("model=oracle", scripted("judge", "Judge"), *ask)
    assert "cri" in judged.result.metrics
    run("contamination", write("c.txt", FILLER), *ask)
    assert run("report", judged.folders[0].path, "--contamination", "outputs/contamination.json").code == 0
