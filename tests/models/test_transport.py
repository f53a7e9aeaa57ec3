"""The command's own HTTP client and the SDK's reach a server alike."""

import ssl
import subprocess

import pytest
from endpoint import Endpoint

from commitwright.models import transport

BODY = {"messages": [{"content": "Describe thís."}]}


@pytest.fixture(params=[transport.through_sdk, transport.direct])
def connect(request, monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return lambda url, key, headers=None: request.param(url, key, headers or {})


def test_the_key_and_extra_headers_are_sent(connect, endpoint):
    send = connect(f"{endpoint.url}/", "sk-test", {"OpenAI-Project": "ours"})
    assert send("/chat/completions", BODY, 5).status == 200
    ((path, headers),) = endpoint.received
    assert (path, endpoint.requests) == ("/v1/chat/completions", [BODY])
    assert (headers["Authorization"], headers["OpenAI-Project"]) == ("Bearer sk-test", "ours")


def test_a_login_and_a_query_in_the_url_are_kept(connect, endpoint):
    connect(f"{endpoint.url.replace('//', '//me:p%40ss@')}?version=2", "none")("/chat/completions", BODY, 5)
    ((path, headers),) = endpoint.received
    assert (path, headers["Authorization"]) == ("/v1/chat/completions?version=2", "Basic bWU6cEBzcw==")


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_a_proxy_gets_no_request_for_this_machine(connect, endpoint, monkeypatch, variable):
    with Endpoint() as proxy:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        for url in (endpoint.url, endpoint.url.replace("127.0.0.1", "localhost"), "http://models.invalid/v1"):
            connect(url, "none")("/chat/completions", BODY, 5)
    assert [path for path, _ in proxy.received] == ["http://models.invalid/v1/chat/completions"]
    assert len(endpoint.requests) == 2


def test_a_stall_is_a_timeout(connect, endpoint):
    endpoint.delay = 0.5
    with pytest.raises(TimeoutError):
        connect(endpoint.url, "none")("/chat/completions", BODY, 0.1)


def test_only_a_trusted_certificate_gets_the_request(connect, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Endpoint()
    context.load_cert_chain(certificate, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http:", "https:")
    with server:
        with pytest.raises(transport.Unreachable):
            connect(url, "none")("/chat/completions", BODY, 5)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        with pytest.raises(transport.Unreachable):
            connect(url.replace("127.0.0.1", "localhost"), "none")("/chat/completions", BODY, 5)
        assert connect(url, "none")("/chat/completions", BODY, 5).status == 200
    assert server.requests == [BODY]
