import shutil
from pathlib import Path

import pytest
import yaml

from runner.benchmarks.choice import prompt
from runner.benchmarks.choice.benchmark import MultipleChoice
from runner.benchmarks.data import SHIPPED
from runner.config import search
from tests.support import own_model, real_data, sums, write, write_csv
from tests.support.api import Said, one_vendor

FILE = Path("conf/protocol/p.yaml")


def freeze(run, *overrides):
    ran = run("freeze", "p", *overrides, *([] if "model=" in " ".join(overrides) else ["model=oracle"]))
    assert ran.code == 0, ran.err
    return ran


def test_a_protocol_runs_elsewhere_as_what_was_frozen(run, tmp_path, monkeypatch):
    data = shutil.copytree(SHIPPED / "sample", tmp_path / "私有 数据")
    ask = [
        "shots=2",
        "fewshot=random",
        "seed=7",
        "limit=5",
        "benchmark.rotate=true",
        f"benchmark.data={data}",
    ]
    freeze(run, *ask)
    assert str(tmp_path) not in FILE.read_text()
    assert "以下是中国关于" in FILE.read_text()
    unfrozen = run("model=oracle", *ask).result

    shutil.copytree("conf", "elsewhere/conf")
    monkeypatch.chdir("elsewhere")
    own_model("AlwaysA")
    ran = run("protocol=p", "model=oracle,AlwaysA", f"benchmark.data={shutil.copytree(data, 'moved')}", "-m")
    assert [(f.result().fingerprint, f.result().frozen) for f in ran.folders] == [
        (unfrozen.fingerprint, "p")
    ] * 2


def test_declared_axes_are_swept_or_chosen_from(run):
    freeze(run, "shots=0,1,3", "scoring=letter,generate")
    ran = run("protocol=p", "model=oracle")
    assert {(f.result().protocol["shots"], f.result().protocol["scoring"]) for f in ran.folders} == {
        (shots, scoring) for shots in (0, 1, 3) for scoring in ("letter", "generate")
    }
    assert run("protocol=p", "model=oracle", "shots=1", "scoring=letter").result.protocol["shots"] == 1
    assert run("protocol=p", "model=oracle", "shots=5").refused("shots as 0 or 1 or 3")


@pytest.mark.parametrize(
    "override",
    [
        *(
            "shots=1",
            "seed=1",
            "limit=2",
            "fewshot=random",
            "benchmark=ceval",
            "scoring=text",
            "dtype=bfloat16",
        ),
        *(
            "benchmark.prompt.cue=x",
            "++benchmark.rotate=true",
            "benchmark.shots=1",
            "~seed",
            "model.dtype=float16",
        ),
    ],
)
def test_overriding_a_frozen_key_is_refused_by_name(run, override):
    freeze(run)
    assert run("protocol=p", override).refused(override.strip("+~").partition("=")[0], "protocol p")


def test_restating_a_frozen_value_or_setting_an_open_key_is_fine(run):
    freeze(run)
    same = ["shots=5", "benchmark=sample", "scoring=letter", "dtype=float32", "fewshot=first"]
    assert run("protocol=p", "model=oracle", *same, "repeats=2", "experiment=x").code == 0


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("seed: 42", "seed: 43", "seed"),
        ("请选出", "请找出", "benchmark.prompt.header"),
        ("dtype: float32\n", "dtype: bfloat16\n", "dtype"),
        ("  rotate: false\n", "", "benchmark.rotate"),
    ],
)
def test_an_edited_file_is_refused_by_key(run, old, new, named):
    freeze(run)
    text = FILE.read_text()
    write(FILE, text.replace("\n", "\r\n") + "# comments and line ends are no edits\r\n")
    assert run("protocol=p", "model=oracle").code == 0
    write(FILE, text.replace(old, new, 1))
    assert run("protocol=p", "model=oracle").refused(f"was edited: {named}.")


@pytest.mark.parametrize(
    ("split", "named"), [("val", "subjects.economics_basics"), ("dev", "examples.economics_basics")]
)
def test_changed_data_is_refused_by_subject(run, split, named):
    freeze(run)
    shutil.copytree(SHIPPED / "sample", "data")
    write_csv(f"data/{split}/economics_basics_{split}.csv", sums(12))
    assert run("protocol=p", own_model("MustNotLoad"), "benchmark.data=data").refused(named)


def test_later_defaults_cannot_alter_it_and_a_new_marking_is_refused(run, monkeypatch):
    ask = [f"benchmark.data={write_csv('q.csv', sums(4))}", "model=oracle"]
    freeze(run, "benchmark=choices", *ask)
    before = run("protocol=p", *ask).result.fingerprint
    write("conf/config.yaml", (search.OURS / "config.yaml").read_text().replace("seed: 42", "seed: 1"))
    write("conf/benchmark/choices.yaml", "_target_: gone.Gone\nrotate: true")
    monkeypatch.setattr(prompt, "CHINESE", prompt.ENGLISH)
    assert run("protocol=p", *ask).result.fingerprint == before
    monkeypatch.setattr(MultipleChoice, "version", 2)
    assert run("protocol=p", *ask).refused("version: 1 vs 2")


def test_it_never_overwrites_another_protocol(run):
    freeze(run, "shots=1")
    text = FILE.read_text()
    assert "Already frozen" in freeze(run, "shots=1").out
    assert run("freeze", "p", "model=oracle", "shots=2").refused("shots: 1 vs 2", "new name")
    assert FILE.read_text() == text
    assert run("freeze", "../p").refused("can't name")
    assert run("freeze", "q", "model=oracle,noop").refused("not model")


def test_curated_examples_and_odd_text_travel_inside_the_file(run):
    write_csv("mine.csv", [["007", "${x} \\${y} ???\r\n1e5", "???", "1e5", "null", "no", "B"]])
    ask = ["model=oracle", "fewshot=file", "fewshot.path=mine.csv"]
    freeze(run, *ask)
    unfrozen = run(*ask).result.fingerprint
    Path("mine.csv").unlink()
    assert run("protocol=p", "model=oracle").result.fingerprint == unfrozen


@one_vendor
def test_dtype_temperature_and_reply_limit_are_pinned_for_those_that_take_them(run, api, tiny):
    api.behaviour = lambda _: Said("A")
    freeze(run, *api.model, "model.max_tokens=3", "model.temperature=0.5", "dtype=bfloat16", "limit=1")
    run("protocol=p", *api.model)
    assert (api.seen[0].body["max_tokens"], api.seen[0].body["temperature"]) == (3, 0.5)
    identity = run("protocol=p", f"model={tiny}").result.model.identity
    assert (identity["dtype"], identity["max_tokens"]) == ("bfloat16", 3)
    assert run("protocol=p", *api.model, "model.max_tokens=9").refused("model.max_tokens as 3")


def test_auto_dtype_is_frozen_as_what_it_came_to(run):
    freeze(run, "model=smollm2-135m", "model.device=cpu")
    assert yaml.safe_load(FILE.read_text())["dtype"] == "float32"


def test_the_test_split_without_a_protocol_is_warned_and_tagged(run):
    write_csv("data/test/s.csv", sums(4))
    ask = ["benchmark=choices", "benchmark.split=test"]
    loose = run("model=oracle", *ask, "benchmark.data=data")
    assert (loose.result.tags, "without a frozen protocol" in loose.out) == ({"unfrozen_test": "true"}, True)
    freeze(run, *ask, "benchmark.data=data")
    assert run("model=oracle", "protocol=p", "benchmark.data=data").result.tags == {}


def test_the_protocols_that_a_model_was_tried_under_are_counted(run):
    tried = [
        run("model=oracle", change).result.protocols_tried
        for change in ("shots=0", "shots=0", "limit=2", "seed=1")
    ]
    assert tried == [1, 1, 2, 3]
    assert run(own_model("AlwaysA")).result.protocols_tried == 1
    other_questions = ["benchmark=choices", f"benchmark.data={write_csv('q.csv', sums(2))}"]
    assert run("model=oracle", *other_questions).result.protocols_tried == 1


@real_data
@pytest.mark.parametrize("name", search.options([search.OURS])["protocol"])
def test_the_shipped_protocols_hold_on_the_real_data(run, name):
    result = run(f"protocol={name}", "model=oracle").result
    assert (result.frozen, result.metrics["accuracy"]) == (name, 1)
    assert result.protocol["items"] == (152 if "hard" in name else 1346)


def test_a_models_own_file_cannot_change_the_dtype(run, tiny):
    freeze(run, "limit=1", "shots=0")
    write("conf/model/mine.yaml", f"defaults: [hf, _self_]\nname: {tiny}\ndtype: bfloat16")
    assert run("protocol=p", "model=mine").result.model.identity["dtype"] == "float32"


def test_a_judge_keeps_the_dtype_that_it_was_fingerprinted_in(run, tiny):
    freeze(run, f"model={tiny}", "model.dtype=bfloat16", f"judge={tiny}", "benchmark=concepts")
    document = yaml.safe_load(FILE.read_text())
    assert document["judge"]["dtype"] == document["protocol"]["covers"]["judge"]["dtype"] == "float32"


def test_commands_that_look_at_one_job_take_a_protocol_with_axes(run):
    freeze(run, "shots=0,1")
    assert run("doctor", "protocol=p", "model=oracle").code == 0
    assert "shots: 0" in run("protocol=p", "model=oracle", "--cfg", "job", "--resolve").out
