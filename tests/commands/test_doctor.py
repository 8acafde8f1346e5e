"""Each failing layer, with servers on loopback only."""

import datetime
import ipaddress
import os
import socket
import ssl
from contextlib import closing
from pathlib import Path

import pytest
from aiohttp import web
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support import cli
from tests.support.api import KEY, Api, error, hang, one_vendor


def failure(ran):
    """The one failed layer's line, and its cure."""
    assert (ran.code, ran.out.count("FAILED")) == (1, 1), ran.out + ran.err
    return " ".join(" ".join(ran.out.partition("FAILED")[2].splitlines()[:2]).split())


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_healthy_route_passes_every_layer_in_order(api):
    ran = cli("doctor", *api.model, "model.api_key_env=MY_KEY", env=os.environ | {"MY_KEY": KEY})
    layers = [line[7:23].strip() for line in ran.out.splitlines() if line.startswith("ok")]
    assert layers[:6] == ["key", "proxy", "DNS", "TCP", "TLS", "HTTP"]
    assert layers[6:] == ["authentication", "model name", "settings", "rate limits", "sandbox", "tracking"]
    assert (ran.code, len(api.seen), f"{len(KEY)} characters" in ran.out, KEY in ran.out) == (
        0,
        1,
        True,
        False,
    )


@one_vendor
def test_key(run, api, monkeypatch):
    ask = [*api.model, "model.api_key_env=MY_KEY"]
    assert failure(run("doctor", *ask)).startswith("key MY_KEY is not set")
    assert run(*ask).refused("MY_KEY is not set")
    monkeypatch.setenv("MY_KEY", "密钥 123")
    assert "characters that no key has" in failure(run("doctor", *ask))
    assert not api.seen


def test_a_dead_proxy_is_named_instead_of_the_server(run, api, monkeypatch, closed_port):
    monkeypatch.setenv("http_proxy", f"http://me:hunter2@127.0.0.1:{closed_port}")
    assert run("doctor", *api.model).code == 0  # NO_PROXY holds
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.delenv("no_proxy", raising=False)
    checked, ran = run("doctor", *api.model), run(*api.exam())
    finding = f"the proxy 127.0.0.1 refuses on port {closed_port}"
    assert failure(checked).startswith(f"TCP {finding}")
    assert (ran.code, finding in ran.err, "NO_PROXY=127.0.0.1" in ran.err) == (3, True, True)
    assert "hunter2" not in checked.out + ran.err


@one_vendor
def test_a_proxy_that_is_malformed_or_refuses(run, api, monkeypatch):
    monkeypatch.delenv("NO_PROXY")
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.setenv("https_proxy", "ftp://127.0.0.1:1")
    assert "malformed" in failure(run("doctor", *api.model))
    assert run(*api.exam()).refused("doctor")
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{api.port}")  # which knows no CONNECT
    found = failure(run("doctor", *api.model[:2], f"model.base_url=https://127.0.0.1:{api.port}"))
    assert found.startswith("proxy it won't pass")


def test_dns(run):
    # An empty label fails inside the resolver, so no query leaves the machine.
    assert failure(
        run("doctor", "model=vllm", "model.name=m", "model.base_url=http://a..invalid/v1")
    ).startswith("DNS")


def test_tcp_and_a_run_that_cannot_connect_says_the_same(run, closed_port):
    ask = ["model=vllm", "model.name=m", f"model.base_url=http://127.0.0.1:{closed_port}/v1"]
    assert failure(run("doctor", *ask)).startswith(
        f"TCP 127.0.0.1 refuses on port {closed_port} Start the server"
    )
    ran = run(*ask)
    assert (ran.code, f"TCP: 127.0.0.1 refuses on port {closed_port}" in ran.err) == (3, True)


def certificate(address, days):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=test")
    start = datetime.datetime.now(datetime.UTC) + datetime.timedelta(days=days)
    builder = x509.CertificateBuilder(
        name, name, key.public_key(), 1, start, start + datetime.timedelta(days=2)
    )
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    pem = serialization.Encoding.PEM
    Path("cert.pem").write_bytes(
        builder.add_extension(names, False).sign(key, hashes.SHA256()).public_bytes(pem)
    )
    Path("key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    return context


@pytest.mark.parametrize(
    ("address", "days", "trusted", "phrase"),
    [
        ("127.0.0.1", -1, False, "SSL_CERT_FILE"),
        ("127.0.0.1", -9, True, "clock"),
        ("127.0.0.1", 9, True, "clock"),
        ("127.0.0.2", -1, True, "host name"),
        ("127.0.0.1", -1, True, None),
    ],
)
def test_tls(run, monkeypatch, address, days, trusted, phrase):
    with closing(Api("openai", certificate(address, days))) as api:
        if trusted:
            monkeypatch.setenv("SSL_CERT_FILE", "cert.pem")
        ran = run("doctor", *api.model)
    assert (failure(ran).startswith("TLS") and phrase in failure(ran)) if phrase else ran.code == 0


def test_https_to_a_plain_server_and_a_wrong_path(run, api):
    assert "http://" in failure(
        run("doctor", *api.model[:2], f"model.base_url=https://127.0.0.1:{api.port}/v1")
    )
    assert failure(run("doctor", *api.model[:2], f"model.base_url={api.url}/x")).startswith("HTTP HTTP 404")


@pytest.mark.parametrize(
    ("answer", "layer", "phrase"),
    [
        (lambda: web.Response(text="<html>", content_type="text/html"), "HTTP", "other than the API"),
        (lambda: error(503, "down"), "HTTP", "status page"),
        (hang, "HTTP", "model.timeout"),
        (lambda: error(401, "no"), "authentication", "model.api_key_env"),
        (lambda: error(404, "The model `m` does not exist"), "model name", "served-1, served-2"),
        (lambda: error(400, "temperature is unsupported"), "settings", "null"),
        (lambda: error(429, "slow down"), "rate limits", "model.concurrency"),
    ],
)
def test_the_servers_own_answers(run, api, answer, layer, phrase):
    api.behaviour = lambda _: answer()
    found = failure(run("doctor", *api.model, "model.timeout=1"))
    assert found.startswith(layer)
    assert phrase in found


def test_a_local_model(run, tiny):
    healthy = run("doctor", f"model={tiny}", "dtype=bfloat16")
    assert (healthy.code, "bfloat16 works" in healthy.out) == (0, True)
    assert failure(run("doctor", f"model={tiny}", "model.device=cuda:99")).startswith("device")


def test_the_hub(closed_port, tmp_path):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{closed_port}", "HF_HOME": str(tmp_path / "empty")}
    found = failure(cli("doctor", env=env))
    assert found.startswith("hub")
    assert "HF_ENDPOINT" in found


def test_the_tracking_store(closed_port):
    down = {"MLFLOW_TRACKING_URI": f"http://127.0.0.1:{closed_port}", "MLFLOW_HTTP_REQUEST_MAX_RETRIES": "0"}
    assert failure(cli("doctor", "model=oracle", env=os.environ | down)).startswith("tracking")
