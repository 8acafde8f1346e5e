import os
from contextlib import closing
from pathlib import Path

import pytest

from runner.secrets import refuse_secret
from tests.support import cli, write
from tests.support.api import KEY, Api, error, knows_most, one_vendor

VARIABLES = {"openai": "OPENAI", "claude": "ANTHROPIC"}


def test_a_vendors_key_and_headers_do_not_follow_base_url(run, api, monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{VARIABLES[api.vendor]}_{name}", KEY)
    monkeypatch.setenv(f"{VARIABLES[api.vendor]}_CUSTOM_HEADERS", f"X-Gateway: {KEY}")
    run(*api.exam(1))
    assert KEY not in str(api.seen[0].headers)
    run(*api.exam(1), f"model.api_key_env={VARIABLES[api.vendor]}_API_KEY")
    assert str(api.seen[1].headers).count(KEY) == 1


def test_the_sdks_own_variables_move_address_and_key_together(run, api, monkeypatch):
    monkeypatch.setenv(f"{VARIABLES[api.vendor]}_API_KEY", f"{KEY}\n")
    url = api.url.removesuffix("/v1") if api.vendor == "claude" else api.url
    monkeypatch.setenv(f"{VARIABLES[api.vendor]}_BASE_URL", url)
    assert run(*(word for word in api.exam(1) if "base_url" not in word)).code == 0
    assert KEY in str(api.seen[0].headers)


def test_a_redirect_does_not_carry_the_key_away(run, api, monkeypatch):
    monkeypatch.setenv("MY_KEY", KEY)
    with closing(Api(api.vendor)) as elsewhere:
        api.behaviour = lambda seen: error(
            307, "", location=f"http://127.0.0.1:{elsewhere.port}{seen.request.path}"
        )
        assert run(*api.exam(), "model.api_key_env=MY_KEY").refused("307", "model.base_url")
        assert not elsewhere.seen


@one_vendor
def test_a_key_that_the_server_echoes_is_written_nowhere(api):
    api.behaviour = lambda seen: [knows_most(seen), error(400, f"odd {KEY}"), error(401, f"bad {KEY}")][
        seen.item
    ]
    ran = cli(
        *api.exam(3),
        "model.api_key_env=MY_KEY",
        "model.concurrency=1",
        "-m",
        env=os.environ | {"MY_KEY": KEY},
    )
    assert ran.refused("bad [key]")
    files = [file for file in Path("outputs").rglob("*") if file.is_file()]
    assert Path("outputs/mlflow.db") in files
    assert KEY not in ran.out + ran.err
    assert not [file for file in files if KEY.encode() in file.read_bytes()]


@pytest.mark.parametrize(
    "typed",
    [
        "model.api_key=hunter2hunter2",
        "+model.extra_body.token=hunter2hunter2",
        "+model.extra_body={a:1,api_key:hunter2hunter2}",
        "model.api_key_env=sk-hunter2hunter2hunter2",
        "model.base_url=http://me:hunter2hunter2@127.0.0.1/v1",
        "model.base_url=http://127.0.0.1/v1?api-key=hunter2hunter2",
        "model.base_url=http://127.0.0.1/held-hunter2hunter2/v1",
        "experiment=${oc.env:SOME_API_KEY}",
        "sk-hunter2hunter2hunter2",
        "OPENAI_API_KEY=hunter2hunter2",
    ],
)
def test_a_key_on_the_command_line_is_refused_before_hydra_sees_it(run, monkeypatch, typed):
    monkeypatch.setenv("SOME_API_KEY", "held-hunter2hunter2")
    for command in ([typed, "model=vllm", "model.name=m", "-m"], ["doctor", typed]):
        ran = run(*command)
        assert ran.refused("model.api_key_env")
        assert "hunter2" not in ran.err
    assert not Path("outputs").exists()


@pytest.mark.parametrize("line", ["api_key: hunter2", "revision: ${oc.env:SOME_API_KEY}"])
def test_a_key_in_a_config_file_is_refused(run, monkeypatch, line):
    monkeypatch.setenv("SOME_API_KEY", "hunter2")
    write("conf/model/mine.yaml", f"defaults: [vllm, _self_]\nname: m\n{line}")
    ran = run("model=mine", "--cfg", "job", "--resolve")
    assert ran.refused("model.api_key_env")
    assert "hunter2" not in ran.out + ran.err


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("model.max_tokens", "100"),
        ("model.token_budget", "512"),
        ("model.api_key_env", "MY_API_KEY"),
        ("benchmark.data", "/data/task-0123456789abcdef0123/q.csv"),
        ("model.name", "org/model@main"),
    ],
)
def test_ordinary_values_are_not_taken_for_keys(key, value):
    assert refuse_secret(key, value) is None
