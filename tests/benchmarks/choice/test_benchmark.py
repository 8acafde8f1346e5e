import json
import shutil

import pytest

from runner.benchmarks.data import SHIPPED
from tests.support import HEADER, own_model, real_data, sums, write, write_csv


@real_data
@pytest.mark.parametrize(
    ("benchmark_name", "items", "subjects"),
    [
        ("ceval", 1346, 52),
        ("ceval-hard", 152, 8),
        ("ceval-lm-eval", 1346, 52),
        ("cmmlu", 11582, 67),
        ("mmlu", 1531, 57),
    ],
)
def test_the_oracle_gets_everything_right(run, benchmark_name, items, subjects):
    metrics = run("model=oracle", f"benchmark={benchmark_name}").result.metrics
    assert (metrics["accuracy"], metrics["samples"]) == (1.0, items)
    assert sum(key.startswith("subject/") for key in metrics) == subjects
    assert sum(key.startswith("category/") for key in metrics) == (1 if subjects == 8 else 4)


@real_data
def test_always_a_on_ceval(run):
    ran = run(own_model("AlwaysA"), "benchmark=ceval")
    metrics = ran.result.metrics
    assert metrics["accuracy"] == pytest.approx(0.222621, abs=5e-7)
    assert metrics["accuracy_micro"] == pytest.approx(0.230312, abs=5e-7)
    assert metrics["accuracy_low"] < metrics["accuracy"] < metrics["accuracy_high"]
    assert sum(key.startswith("level/") for key in metrics) == 4
    assert "100% of the predictions are A" in ran.out
    assert run("model=AlwaysA", "benchmark=ceval-hard").result.metrics["accuracy"] == metrics["accuracy_hard"]
    assert (
        run("model=AlwaysA", "benchmark=ceval-lm-eval").result.metrics["accuracy"]
        == metrics["accuracy_micro"]
    )


@real_data
def test_part_of_hard_is_not_reported_as_hard(run):
    metrics = run(
        "model=oracle", "benchmark=ceval", "benchmark.subjects=[college_physics,law]"
    ).result.metrics
    assert "accuracy" in metrics
    assert "accuracy_hard" not in metrics


@pytest.mark.parametrize(
    ("name", "subject", "split", "header", "before", "cue", "answer"),
    [
        (
            "ceval",
            "law",
            "val",
            "以下是中国关于法学考试的单项选择题，请选出其中的正确答案。",
            "",
            "答案：",
            "B",
        ),
        (
            "ceval-lm-eval",
            "law",
            "val",
            "以下是中国关于法学的单项选择题，请选出其中的正确答案。",
            "",
            "答案：",
            " B",
        ),
        (
            "cmmlu",
            "arts",
            "test",
            "以下是关于艺术学的单项选择题，请直接给出正确答案的选项。",
            "题目：",
            "答案是：",
            "B",
        ),
        (
            "mmlu",
            "world_religions",
            "val",
            "The following are multiple choice questions (with answers) about world religions.",
            "",
            "Answer:",
            " B",
        ),
    ],
)
def test_the_official_prompts(run, name, subject, split, header, before, cue, answer):
    write_csv(f"data/dev/{subject}.csv", [[0, "例", *"wxyz", "B"], [1, "unused", *"wxyz", "A"]])
    write_csv(f"data/{split}/{subject}.csv", [[12, " 题\r\n目 ", *"1234", "C"]])
    ran = run(
        "model=oracle", f"benchmark={name}", "benchmark.data=data", f"benchmark.subjects={subject}", "shots=1"
    )
    [sample] = ran.samples
    assert sample.prompt == (
        f"{header}\n\n{before}例\nA. w\nB. x\nC. y\nD. z\n{cue}{answer}\n\n"
        f"{before}题\r\n目\nA. 1\nB. 2\nC. 3\nD. 4\n{cue}"
    )
    assert (sample.id, sample.target, sample.prediction, sample.score) == (f"{subject}/12", "C", "C", 1)


def test_the_sample_exam_says_what_it_is_and_ceval_never_stands_in_for_it(run):
    assert "model-written demonstration" in run("model=oracle").out
    assert run("model=oracle", "benchmark=ceval", f"benchmark.data={SHIPPED / 'sample'}").refused(
        "no val questions for"
    )


def test_a_missing_subject_is_not_quietly_left_out(run):
    shutil.copytree(SHIPPED / "sample", "data")
    shutil.move("data/val/economics_basics_val.csv", ".")
    assert run("model=oracle", "benchmark.data=data").refused("economics_basics", "benchmark.subjects=")
    assert run("model=oracle", "benchmark.subjects=[economic_basics]").refused(
        "Did you mean 'economics_basics'"
    )


def test_an_unlabelled_split_gives_a_submission_and_no_accuracy(run):
    write_csv("data/test/law_test.csv", [row[:-1] for row in sums(2)], HEADER[:-1])
    ask = [
        "benchmark=ceval",
        "benchmark.data=data",
        "benchmark.split=test",
        "benchmark.subjects=[law]",
        "shots=0",
    ]
    ran = run(own_model("AlwaysA"), *ask)
    assert ran.code == 0
    assert json.loads((ran.folder.path / "submission.json").read_text()) == {"law": {"0": "A", "1": "A"}}
    assert not [key for key in ran.result.metrics if "accuracy" in key or "subject" in key]
    assert [sample.score for sample in ran.samples] == [None, None]
    assert run("model=oracle", *ask).refused("reference answers")


def test_random_examples_are_seeded_saved_and_taken_back(run):
    def drawn(*more):
        return run("model=oracle", "fewshot=random", "shots=2", *more)

    first = drawn()
    chosen = first.result.protocol["examples"]
    assert drawn().result.fingerprint == first.result.fingerprint
    assert drawn("seed=7").result.protocol["examples"] != chosen
    assert len({tuple(examples["ids"]) for examples in chosen.values()}) > 1
    alone = drawn("benchmark.subjects=[school_mathematics]").result.protocol["examples"]
    assert alone == {"school_mathematics": chosen["school_mathematics"]}

    again = run("model=oracle", "fewshot=file", f"fewshot.path={first.folder.path / 'examples.jsonl'}")
    assert again.result.fingerprint == first.result.fingerprint
    assert [sample.prompt for sample in again.samples] == [sample.prompt for sample in first.samples]


def test_curated_examples_serve_every_subject_but_may_not_give_answers_away(run):
    ask = ["model=oracle", "fewshot=file", f"fewshot.path={write_csv('mine.csv', sums(2))}"]
    assert all("1加1等于几" in sample.prompt for sample in run(*ask).samples)
    assert run(*ask, "shots=3").refused("there are 2 examples")
    assert run(*ask, "benchmark=choices", "benchmark.data=mine.csv").refused("very questions")
    assert run("model=oracle", "benchmark.split=dev").refused("very questions")
    assert run("model=oracle", "fewshot=file").refused("fewshot.path=")


def test_limit_draws_a_seeded_and_growing_set_from_each_subject(run):
    def ids(*more):
        return {sample.id for sample in run("model=oracle", *more).samples}

    assert len(ids("limit=2")) == 8
    assert ids("limit=2") < ids("limit=5")
    assert ids("limit=2") != ids("limit=2", "seed=1")


def test_rotation_exposes_a_liking_for_one_letter(run):
    write_csv("q.csv", [[*row[:-1], "A"] for row in sums(12)])
    ask = ["benchmark=choices", "benchmark.data=q.csv"]
    assert run(own_model("AlwaysA"), *ask).result.metrics["accuracy"] == 1
    ran = run("model=AlwaysA", *ask, "benchmark.rotate=true")
    assert (ran.result.metrics["accuracy"], ran.result.metrics["accuracy_all_rotations"]) == (0.25, 0)
    assert [turn["target"] for turn in ran.samples[0].rotations] == ["A", "D", "C", "B"]
    assert run("model=oracle", *ask, "benchmark.rotate=true").result.metrics["accuracy_all_rotations"] == 1


def test_text_scoring_ranks_by_likelihood_per_character(run):
    write("q.jsonl", json.dumps({"question": "Which?", "choices": ["no", "a long answer"], "answer": "B"}))
    ask = [own_model("Fixed", logprobs=[-2, -6.5]), "benchmark=choices", "benchmark.data=q.jsonl"]
    [sample] = run(*ask, "scoring=text").samples
    assert (sample.prompt, sample.prediction, sample.logprobs) == ("Which?\nAnswer:", "B", [-2, -6.5])
    assert run(*ask, "scoring=letter").samples[0].prediction == "A"
    assert run("model=oracle", "scoring=text").result.metrics["accuracy"] == 1


def test_a_tie_is_not_decided_by_the_order_of_the_options(run):
    samples = run(own_model("Fixed", logprobs=[-1, -1, -2, -3])).samples
    assert {(sample.status, sample.reason, sample.score) for sample in samples} == {("failed", "tie", 0)}


def test_an_impossible_option_survives_the_records(run):
    ran = run(own_model("Fixed", logprobs="[-.inf, -1, -2, -3]"), "limit=1")
    assert ran.samples[0].logprobs[0] < -1e9


def test_chance_follows_the_number_of_options(run):
    rows = [
        {"question": f"q{n}", "choices": list("abcdefghij"[: 2 + 8 * (n % 2)]), "answer": "B"}
        for n in range(40)
    ]
    ask = ["benchmark=choices", f"benchmark.data={write('q.json', json.dumps(rows))}"]
    ran = run(own_model("AlwaysA"), *ask)
    assert ran.result.metrics["chance"] == pytest.approx(0.3)
    assert "below chance" in ran.out
    assert not run("model=oracle", *ask).result.warnings


def test_the_fingerprint_covers_what_is_asked_and_nothing_else(run):
    def fingerprint(*more):
        return run(*more, *([] if "model=" in "".join(more) else ["model=oracle"])).result.fingerprint

    shutil.copytree(SHIPPED / "sample", "copy")
    base = fingerprint()
    for same in ("benchmark.data=copy", "repeats=2", "experiment=x", "shots=5", own_model("AlwaysA")):
        assert fingerprint(same) == base, same
    changes = ["shots=1", "seed=1", "limit=3", "scoring=text", "fewshot=random", "benchmark.rotate=true"]
    seen = {base, *map(fingerprint, [*changes, "benchmark.average=micro", "benchmark.prompt.cue=答："])}
    for split in ("dev", "val"):
        write_csv(f"copy/{split}/computing_basics_{split}.csv", sums(12, 20 * (split == "dev")))
        seen.add(fingerprint("benchmark.data=copy"))
    assert len(seen) == 11


def test_a_prompt_with_a_wrong_placeholder_is_refused(run):
    assert run("model=oracle", "benchmark.prompt.header='{topic}'").refused("{subject}")
    assert run("model=oracle", "benchmark.prompt.question=问题").refused("{question}")


@pytest.mark.parametrize("scoring", ["generate", "cot"])
def test_generated_answers_from_the_oracle_and_from_silence(run, scoring):
    assert run("model=oracle", f"scoring={scoring}", "benchmark.rotate=true").result.metrics["accuracy"] == 1
    silent = run("model=noop", f"scoring={scoring}")
    assert (silent.result.metrics["accuracy"], silent.result.metrics["unparsed"]) == (0, 1)
    assert "100.0% of the replies score 0" in silent.out


def test_the_official_chain_of_thought_prompt(run):
    ask = [
        "model=oracle",
        "benchmark=ceval",
        "benchmark.data=data",
        "benchmark.subjects=law",
        "shots=1",
        "scoring=cot",
    ]
    write_csv("data/val/law.csv", [[0, "题", *"1234", "C"]])
    write_csv("data/dev/law.csv", [[0, "例", *"wxyz", "B"]])
    assert run(*ask).refused("explanation")
    write_csv("data/dev/law.csv", [[0, "例", *"wxyz", "B", "1. 理由"]], [*HEADER, "explanation"])
    assert run(*ask).samples[0].prompt.partition("\n\n")[2] == (
        "例\nA. w\nB. x\nC. y\nD. z\n答案：让我们一步一步思考，\n1. 理由\n所以答案是B。\n\n"
        "题\nA. 1\nB. 2\nC. 3\nD. 4\n答案：让我们一步一步思考，\n1."
    )
