import gc
import os
import signal
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings

from runner import tracker
from runner.__main__ import main
from runner.models.api import retrying
from tests.support import ROOT, Ran, run_folders
from tests.support import podman as containers
from tests.support.api import Api
from tests.support.terminal import User

gc.set_threshold(200_000)  # as the command does
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already run on every core
os.environ.update(tracker.mlflow_environment())
settings.register_profile(
    "quick",
    max_examples=60,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _own_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    for name in list(os.environ):  # no test may find a real key, or a way to a real service
        if name.startswith(("ANTHROPIC_", "OPENAI_", "DEEPSEEK_", "DASHSCOPE_", "VLLM_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")


class NoTracker:
    def __init__(self, outputs):
        pass

    def __getattr__(self, name):
        return lambda *_: []


@pytest.fixture
def run(capsys, monkeypatch):
    """A command in this process, without MLflow, which costs seconds and has tests of its own."""
    monkeypatch.setattr(tracker, "Tracker", NoTracker)
    terminate = signal.getsignal(signal.SIGTERM)

    def run(*argv):
        before = {folder.path for folder in run_folders()}
        try:
            code = main(list(map(str, argv)))
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        return Ran(code, out, err, [folder for folder in run_folders() if folder.path not in before])

    yield run
    signal.signal(signal.SIGTERM, terminate)


@pytest.fixture(params=["openai", "claude"])
def api(request, monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_BACKOFF", 0.002)
    with closing(Api(request.param)) as server:
        yield server


class Hello(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits += 1
        self.send_response(200)
        self.end_headers()
        self.wfile.write(b"hello")

    def log_message(self, *_):
        pass


@pytest.fixture
def listener():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hello) as server:
        server.visits = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def podman(tmp_path_factory, worker_id, monkeypatch):
    """The overrides that choose it."""
    base = tmp_path_factory.getbasetemp()
    containers.set_up((base if worker_id == "master" else base.parent) / "podman", monkeypatch)
    return ["sandbox=podman", f"sandbox.image={containers.IMAGE}"]


@pytest.fixture(params=["this user", "an ordinary user", "podman"])
def user(request):
    back_end = request.getfixturevalue("podman") if request.param == "podman" else ()
    return User(request.param == "an ordinary user", back_end)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    from tests.support.tiny import save_tiny

    folder = tmp_path_factory.mktemp("models") / "tiny"
    save_tiny(folder)
    return folder
