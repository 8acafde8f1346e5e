"""model=openai against `transformers serve`, a real OpenAI-compatible server."""

import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tests.support import SMOL, wait_for, write_csv

QUESTIONS = [
    [0, "What colour is grass?", "green", "red", "blue", "pink", "A"],
    [1, "2 + 2 =", 3, 4, 5, 6, "B"],
]


def test_a_served_model_says_what_the_same_model_says_locally(run):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    serve = [Path(sys.executable).with_name("transformers"), "serve", SMOL, "--host", "127.0.0.1"]
    serve += ["--port", str(port), "--dtype", "float32", "--device", "cpu"]

    def listening():
        assert server.poll() is None, Path("serve.log").read_text()
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    ask = ["benchmark=choices", f"benchmark.data={write_csv('q.csv', QUESTIONS)}", "model.max_tokens=12"]
    with Path("serve.log").open("w") as log, subprocess.Popen(serve, stdout=log, stderr=log) as server:
        try:
            wait_for(listening, 180)
            served = run(
                "model=vllm", f"model.name={SMOL}", f"model.base_url=http://127.0.0.1:{port}/v1", *ask
            )
        finally:
            server.kill()
    local = run(f"model={SMOL}", "model.chat_template=true", "model.device=cpu", "scoring=generate", *ask)
    assert (served.code, served.result.fingerprint) == (0, local.result.fingerprint)
    assert {(s.id, s.reply.strip(), s.usage.prompt_tokens()) for s in served.samples} == {
        (s.id, s.reply.strip(), s.usage.prompt_tokens()) for s in local.samples
    }
