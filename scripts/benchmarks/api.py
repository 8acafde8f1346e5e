"""C-Eval val against a loopback server with a fixed latency: this runner and lm-eval, as whole commands."""

import argparse
import asyncio
import multiprocessing
import socket
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from aiohttp import web
from harness import PEER, data_folder, measure, multiplied, peer_python, subjects_in, write_peer_tasks

from runner.report import terminal
from runner.store import RunFolder

REPLY = {
    "model": "stand-in",
    "choices": [{"index": 0, "message": {"role": "assistant", "content": "A"}, "finish_reason": "stop"}],
    "usage": {"prompt_tokens": 500, "completion_tokens": 1},
}
GENERATING = {
    "output_type": "generate_until",
    "doc_to_choice": None,
    "doc_to_target": "{{answer}}",
    "generation_kwargs": {"until": ["\n"]},
    "metric_list": [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}],
}


def serve(listener: socket.socket, latency: float) -> None:
    async def answer(request: web.Request) -> web.Response:
        await request.read()
        await asyncio.sleep(latency)
        return web.json_response(REPLY)

    app = web.Application()
    app.router.add_post("/v1/chat/completions", answer)
    web.run_app(app, sock=listener, print=None, access_log=None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--latency", type=float, default=0.2)
    parser.add_argument("--concurrency", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=3, help="the median counts")
    options = parser.parse_args()
    data, listener = data_folder("ceval"), socket.create_server(("127.0.0.1", 0), backlog=1024)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
    multiprocessing.Process(target=serve, args=(listener, options.latency), daemon=True).start()

    ours = [sys.executable, "-m", "runner", "model=openai", "model.name=stand-in", "benchmark=ceval"]
    ours += [f"model.base_url={url}", f"model.concurrency={options.concurrency}"]
    served = f"model=stand-in,base_url={url}/chat/completions,num_concurrent={options.concurrency}"
    theirs = [peer_python(), "-m", "lm_eval", "--model", "local-chat-completions", "--model_args", served]
    theirs += ["--apply_chat_template", "--num_fewshot", "5", "--log_samples", "--output_path", "peer"]
    with tempfile.TemporaryDirectory() as name:
        folder, subjects = Path(name), subjects_in(data)
        write_peer_tasks(folder / "tasks", data, subjects, **GENERATING)
        theirs += ["--tasks", ",".join(f"tasks/{subject}.yaml" for subject in subjects)]
        measure(theirs, folder)  # fills its cache of data sets
        commands: dict[str, Sequence[object]] = {"ours": [*ours, f"benchmark.data={data}"], PEER: theirs}
        rounds = [{who: measure(c, folder) for who, c in commands.items()} for _ in range(options.rounds)]
        items = RunFolder.all_in(folder / "outputs")[0].result().protocol["items"]
        tenfold = measure([*ours, f"benchmark.data={multiplied(data, 10, folder / 'tenfold')}"], folder)

    seconds = {who: statistics.median(each[who].seconds for each in rounds) for who in commands}
    rows = [
        [who, f"{items:,}", f"{seconds[who]:.1f}", f"{rounds[-1][who].megabytes:.0f}"] for who in commands
    ]
    rows.append(["ours", f"{10 * items:,}", f"{tenfold.seconds:.1f}", f"{tenfold.megabytes:.0f}"])
    terminal.table(["", "items", "seconds", "peak MB"], rows)
    floor = -(-items // options.concurrency) * options.latency
    terminal.say(f"{seconds[PEER] / seconds['ours']:.2f}x faster. The latency alone takes {floor:.1f} s.")


if __name__ == "__main__":
    main()
