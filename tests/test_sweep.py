from pathlib import Path

from tests.support import exam, own_model, write


def test_a_sweep_goes_on_past_failures_and_reports_each(run):
    own_model("Crashes")
    ran = run("shots=0,9", "-m", "model=Crashes,oracle")
    assert ran.code == 1
    assert [folder.result().status for folder in ran.folders] == ["failed", "finished"]
    closing = ran.err[ran.err.index("error: ") :]
    assert closing.count("there are 5 examples") == 2
    assert "a bug in the model" in closing
    assert ran.out.count("failed") == 3
    assert "100.0%" in ran.out


def test_a_swept_key_that_changes_nothing_runs_once(run):
    ran = run("model=oracle", "dtype=float32,bfloat16", "shots=0,1", "fewshot=first,random", "-m")
    assert (ran.code, len(ran.folders)) == (0, 3)
    assert ran.err.count("changes nothing") == 5
    assert len({folder.result().name for folder in ran.folders}) == 3


def test_a_key_that_only_some_models_have_is_swept_for_those(run, tiny):
    ran = run(f"model=oracle,{tiny}", "model.chat_template=false,true", "limit=1", "-m")
    assert ran.code == 0
    assert [folder.result().model.name for folder in ran.folders] == ["oracle", str(tiny), str(tiny)]


def test_a_sweep_beyond_the_limit_is_refused(run):
    assert run("seed=range(200)", "limit=range(1,200)", "-m").refused("39,800 jobs")


def test_a_run_beyond_the_limit_is_refused(run):
    assert run("model=oracle", *exam(3, 100), "repeats=10000").refused("3,000,000 samples")


def test_a_users_own_benchmark_is_one_class_and_one_file(run, monkeypatch, tmp_path):
    write(
        "parity.py",
        """
from runner.benchmarks.base import Benchmark
from runner.models.base import Item, ScoreRequest
from runner.records import Sample

class Parity(Benchmark):
    name = "parity"

    def items(self):
        return [Item(str(n), reference="odd" if n % 2 else "even") for n in range(10)]

    async def run(self, item, model):
        even, odd = (await model.score(ScoreRequest(f"{item.id} is", (" even", " odd")))).logprobs
        return Sample(id=item.id, score=float(item.reference == ("even" if even > odd else "odd")))
""",
    )
    write("conf/benchmark/parity.yaml", "_target_: parity.Parity")
    monkeypatch.syspath_prepend(tmp_path)
    own_model("AlwaysA")
    ran = run("benchmark=parity", "model=oracle,AlwaysA", "shots=0,5", "repeats=2", "-m")
    assert [folder.result().metrics["accuracy"] for folder in ran.folders] == [1, 0.5]
    assert len(ran.folders[0].samples()) == 20


def test_a_sweeps_page_counts_all_its_protocols_for_each_run(run):
    run("model=oracle", "shots=0,1,3", "-m")
    [page] = Path("outputs/sweeps").glob("*/report.html")
    assert page.read_text().count("<td>3 protocols</td>") == 3
