"""The client against a real server on loopback."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from endpoint import Endpoint, completion, error

from commitwright.engine.prompter import Prompt, Prompter, PromptSettings
from commitwright.errors import CommitwrightError
from commitwright.models import open_backend
from commitwright.models.base import Reply, Request
from commitwright.models.cache import CachedBackend
from commitwright.store import Store

REQUEST = Request("Describe this.", max_tokens=40)


@pytest.fixture(params=["sdk", "direct"])
def backend(endpoint, request):
    return open_backend("tiny", endpoint.url, None, deadline=5, long_running=request.param == "sdk")


def ask(backend):
    return (
        Prompter(backend, PromptSettings("$diff", "chat", 400, 40))
        .ask(Prompt(lambda budget: {"diff": "x" * budget}))
        .text
    )


def test_the_request_has_both_token_limits_and_asks_not_to_be_stored(endpoint, backend):
    assert backend.write(REQUEST) == Reply(endpoint.default, prompt_tokens=100, completion_tokens=7)
    assert endpoint.requests == [
        {
            "model": "tiny",
            "messages": [{"role": "user", "content": "Describe this."}],
            "max_tokens": 40,
            "max_completion_tokens": 40,
            "temperature": 0.0,
            "store": False,
        }
    ]


@pytest.mark.parametrize(
    ("field", "rejection"),
    [
        ("temperature", {"param": "temperature"}),
        ("max_tokens", {"param": "max_tokens", "message": "too large a value"}),
        ("max_completion_tokens", {"message": "Unrecognized request argument supplied: max_completion_tokens"}),
        ("store", {"message": 'Unknown name "store"'}),
    ],
)
def test_a_rejected_field_is_dropped_and_remembered(endpoint, tmp_path, field, rejection):
    endpoint.default = lambda body: error(400, **rejection) if field in body else "fix: it"
    for _ in range(2):
        assert open_backend("tiny", endpoint.url, None, memory=tmp_path).write(REQUEST).text == "fix: it"
    assert [field in body for body in endpoint.requests] == [True, False, False]


def test_one_token_limit_always_stays(endpoint, backend):
    endpoint.script = [error(400, param="max_tokens"), error(400, param="max_completion_tokens")]
    with pytest.raises(CommitwrightError, match="HTTP 400"):
        backend.write(REQUEST)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(401), "key was rejected"),
        (error(403), "may not use"),
        (error(404), "model is unknown"),
        (error(429, type="insufficient_quota"), "quota"),
        (error(429, code="insufficient_quota"), "quota"),
    ],
)
def test_permanent_errors_are_not_retried(endpoint, backend, answer, cause):
    endpoint.default = answer
    with pytest.raises(CommitwrightError, match=cause):
        backend.write(REQUEST)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    "fault", [error(429), error(408), error(503), Endpoint.DROP, (200, b'{"choi', {}), (200, {}, {})]
)
def test_transient_errors_are_retried(endpoint, backend, fault):
    endpoint.script = [fault]
    assert backend.write(REQUEST).text == endpoint.default
    assert len(endpoint.requests) == 2


def test_retry_after_is_honoured(endpoint, backend, monkeypatch):
    waits = []
    monkeypatch.setattr(
        "commitwright.models.retry.time", type("Clock", (), {"monotonic": time.monotonic, "sleep": waits.append})
    )
    endpoint.script = [error(429, {"Retry-After": "3"})]
    backend.write(REQUEST)
    assert waits == [3]


def test_retries_do_not_multiply_and_end_at_the_deadline(endpoint, backend):
    endpoint.default = error(500, {"Retry-After": "0"})
    with pytest.raises(CommitwrightError, match="HTTP 500; gave up after 10"):
        backend.write(REQUEST)
    assert len(endpoint.requests) == 10
    endpoint.default = error(429, {"Retry-After": "600"})
    with pytest.raises(CommitwrightError, match="gave up after 1 attempt"):
        backend.write(REQUEST)


def test_a_server_that_is_down_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(CommitwrightError, match="cannot connect"):
            open_backend("tiny", f"http://127.0.0.1:{unused.getsockname()[1]}/v1", None).write(REQUEST)


@pytest.mark.parametrize("url", ["localhost:11434/v1", "http://127.0.0.1:76970/v1", "http://a b/v1"])
def test_a_mistyped_url_is_refused(url):
    with pytest.raises(CommitwrightError, match="should look like"):
        open_backend("tiny", url, None)


def test_a_cap_spent_on_reasoning_gets_more_room_once(endpoint, backend):
    endpoint.script = [completion("", "length")]
    assert ask(backend) == endpoint.default
    assert [body["max_tokens"] for body in endpoint.requests] == [40, 4040]


@pytest.mark.parametrize(
    "wording", ["This model's maximum context length is 10", "request exceeds the available context size"]
)
def test_an_overflow_shrinks_the_prompt_once(endpoint, backend, wording):
    endpoint.script = [error(400, message=wording)]
    assert ask(backend) == endpoint.default
    assert list(map(len, endpoint.prompts)) == [400, 100]
    endpoint.default = error(400, message=wording)
    with pytest.raises(CommitwrightError, match="does not fit"):
        ask(backend)


def test_no_request_is_paid_for_twice(endpoint, backend, tmp_path):
    endpoint.delay = 0.05
    with ThreadPoolExecutor(4) as pool:
        replies = set(pool.map(CachedBackend(backend, Store(tmp_path / "replies")).write, [REQUEST] * 4))
    assert {CachedBackend(backend, Store(tmp_path / "replies")).write(REQUEST)} == replies
    assert len(endpoint.requests) == 1
    CachedBackend(open_backend("other", endpoint.url, None), Store(tmp_path / "replies")).write(REQUEST)
    assert len(endpoint.requests) == 2


def test_the_key_of_a_stored_reply_never_changes(tmp_path):
    """A change here would make users pay again for every reply that they have."""
    store = Store(tmp_path / "replies")
    store.put([("dcdff09ebef4871c77286af1c4f39c54462678878804db34ab55c676bc03112d", b'{"text": "fix: kept"}')])
    backend = CachedBackend(open_backend("tiny", "http://127.0.0.1:1/v1", None), store)
    assert backend.write(REQUEST).text == "fix: kept"


def test_only_a_damaged_cache_is_to_be_moved_away(tmp_path):
    (tmp_path / "damaged").write_text("no database" * 20)
    with pytest.raises(CommitwrightError, match="move it away"):
        Store(tmp_path / "damaged")
    with pytest.raises(CommitwrightError, match="full, or read-only"):
        Store(tmp_path)
