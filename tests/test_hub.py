"""The real huggingface_hub client, against a stand-in for the hub on loopback."""

import hashlib
import io
import json
import os
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pyarrow
import pyarrow.parquet
import pytest

from tests.support import HEADER, cli, sums

COMMIT = "c" * 40
ASK = ["model=oracle", "benchmark=ceval", "benchmark.subjects=[law]"]


def parquet(rows):
    buffer = io.BytesIO()
    table = pyarrow.Table.from_pylist([dict(zip(HEADER, row, strict=True)) for row in rows])
    pyarrow.parquet.write_table(table, buffer)
    return buffer.getvalue()


FILES = {
    f"law/{split}-00000-of-00001.parquet": parquet(sums(5, 10 * n))
    for n, split in enumerate(["dev", "val", "test"])
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append(path)
        if "/resolve/" in path:
            body = FILES[path.split("/", 6)[-1]]
        elif "/tree/" in path:
            entries = [
                {"type": "file", "path": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
                for name, data in FILES.items()
            ]
            body = json.dumps(entries).encode()
        else:
            siblings = [{"rfilename": name} for name in FILES]
            body = json.dumps({"id": "ceval/ceval-exam", "sha": COMMIT, "siblings": siblings}).encode()
        self.send_response(200)
        self.send_header("Content-Length", len(body))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


def environment(port, tmp_path):
    kept = {
        key: value for key, value in os.environ.items() if key != "RUNNER_DATA" and not key.startswith("HF_")
    }
    return kept | {"HF_ENDPOINT": f"http://127.0.0.1:{port}", "HF_HOME": str(tmp_path / "cache")}


def test_data_comes_from_the_hub_and_later_from_its_cache(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        env = environment(server.server_port, tmp_path)
        online = cli(*ASK, env=env)
        server.shutdown()
    assert online.result.metrics["samples"] == 5
    assert not [path for path in server.asked if "/test-" in path]
    offline = cli(*ASK, env=env)
    assert [folder.result().fingerprint for folder in offline.folders] == [online.result.fingerprint] * 2


@pytest.mark.parametrize("listens", [False, True], ids=["refuses", "never answers"])
def test_a_hub_out_of_reach_is_named_with_the_ways_out(tmp_path, listens):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if listens:
            server.listen()
        started = time.monotonic()
        ran = cli(*ASK, env=environment(server.getsockname()[1], tmp_path))
    assert ran.refused("benchmark.data=", "RUNNER_DATA", "HF_ENDPOINT")
    assert time.monotonic() - started < 30
    assert not ran.folders
