from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from runner.config import search
from runner.config.arguments import tidy
from runner.config.building import build, resolve
from tests.support import own_model, sums, write, write_csv


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("benchmark.data=/data/评测 集/ceval", ["/data/评测 集/ceval"]),
        ("benchmark.data=C:\\题库\\", ["C:\\题库\\"]),
        ("benchmark.data=~/a^b=c (1).csv", ["~/a^b=c (1).csv"]),
        ("benchmark.data='已经 引用'", ["已经 引用"]),
        ("benchmark.data=甲.csv,乙.csv", ["甲.csv", "乙.csv"]),
        ("benchmark.subjects=[法学, 数学]", [["法学", "数学"]]),
        ("benchmark.subjects=[法学],[a,数学]", [["法学"], ["a", "数学"]]),
        ("model.revision=007", ["007"]),
        ("model.revision=1e5", ["1e5"]),
        ("model.revision=null", [None]),
        ("shots=0,1", [0, 1]),
        ("seed=range(3)", [0, 1, 2]),
    ],
)
def test_overrides_as_typed(typed, values):
    assert tidy([typed]).overrides[0].values() == values


@given(st.text("评测 a1/\\.^=()'\"@:+-", min_size=1).map("数{}据".format))
def test_any_path_is_taken_literally(path):
    assert tidy([f"benchmark.data={path}"]).overrides[0].values() == [path]


@pytest.mark.parametrize("name", ["a,b.csv", "[1] ${x}.csv", "it's.csv"])
def test_a_file_that_exists_is_never_syntax(run, name):
    write_csv(name, sums(2))
    ran = run("model=oracle", "benchmark=choices", f"benchmark.data={name}")
    assert ran.folder.config()["benchmark"]["data"] == name


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        ("shot=5", "Did you mean 'shots'"),
        ("split=test", "Did you mean 'benchmark.split'"),
        ("benchmark.rotat=true", "Did you mean 'benchmark.rotate'"),
        ("+benchmark.rotat=true", "Did you mean 'rotate'"),
        ("benchmark=cevall", "Did you mean 'ceval'"),
        ("model=smollm-135m", "Did you mean 'smollm2-135m'"),
        ("dtype=bfloat", "Did you mean 'bfloat16'"),
        ("scoring=leter", "Did you mean 'letter'"),
        ("lst", "Did you mean 'list'"),
        ("shots=0,1", "Add -m"),
        ("shots=-1", "shots=-1"),
        ("shots=five", "shots=five"),
        ("shots=6", "there are 5 examples"),
        ("repeats=0", "repeats=0"),
        ("model=hf", "model.name="),
        ("benchmark=choices", "benchmark.data="),
        ("benchmark.data=没有", "没有"),
        ("shots=${nothing}", "nothing"),
    ],
)
def test_a_mistake_is_named(run, typed, phrase):
    ran = run(typed)
    assert ran.refused(phrase)
    assert len(ran.err.splitlines()) <= 2


def test_hydras_own_flags_work(run):
    config = yaml.safe_load(run("--cfg", "job", "--resolve", "shots=3", "model=org/名字").out)
    assert (config["benchmark"]["shots"], config["model"]["name"]) == (3, "org/名字")
    assert "shots=0,1,3,5 -m" in run("--help").out
    assert not Path("outputs").exists()


def test_the_users_conf_wins_and_is_listed(run):
    write("conf/model/oracle.yaml", "# Not so wise\n_target_: tests.support.models.AlwaysA")
    write("conf/benchmark/测验.yaml", "defaults: [choices, _self_]\nname: 测验\ndata: q.csv")
    write_csv("q.csv", sums(4))
    result = run("model=oracle", "benchmark=测验").result
    assert (result.benchmark, result.metrics["accuracy"]) == ("测验", 0.25)
    listing = run("list").out
    assert all(
        word in listing for word in ("(yours) Not so wise", "测验", "qwen2.5-7b", "ceval-hard", "bfloat16")
    )


def test_a_broken_conf_file_is_explained(run):
    write("conf/model/bad.yaml", "a: [")
    assert run("model=bad").refused("bad.yaml")
    assert run(own_model("Missing")).refused("tests.support.models.Missing")
    write("conf/config.yaml", "learning_rate: 3")
    assert run().refused("./conf")


@pytest.mark.parametrize("group", ["model", "benchmark", "fewshot", "dtype"])
def test_every_shipped_option_builds(group):
    from hydra import compose, initialize_config_dir

    needed = {"model": ["++model.name=x"], "fewshot=file": ["fewshot.path=x"]}
    search.register([search.OURS])
    with initialize_config_dir(str(search.OURS), version_base="1.3"):
        for option in search.options([search.OURS])[group]:
            choice = f"{group}={option}"
            if option == "router":  # it has no models until a user gives it some
                continue
            more = needed.get(choice) or needed.get(group, [])
            config = resolve(compose("config", [choice, *more]), ["model.name"])
            assert build(config["model"], "model").name
            assert build(config["benchmark"], "benchmark").name


def test_changing_directory_is_refused(run):
    assert run("model=oracle", "hydra.job.chdir=true").refused("hydra.job.chdir")


def test_hydras_mode_makes_a_sweep_from_the_command_or_from_a_config(run):
    assert len(run("model=oracle", "limit=1", "seed=1,2", "hydra.mode=MULTIRUN").folders) == 2
    sweep = "# @package _global_\nhydra: {mode: MULTIRUN, sweeper: {params: {seed: '3,4'}}}"
    write("conf/plan/seeds.yaml", sweep)
    assert [folder.result().protocol["seed"] for folder in run("model=oracle", "+plan=seeds").folders] == [
        3,
        4,
    ]
