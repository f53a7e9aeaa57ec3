"""What a reply records of its request, and back ends that may drop no sampling setting."""

import shutil
from dataclasses import astuple, replace
from pathlib import Path

import pytest
from endpoint import SNAPSHOT, error

from commitwright.errors import CommitwrightError
from commitwright.models import open_backend
from commitwright.models.base import Request
from commitwright.models.cache import CachedBackend, CacheOnlyBackend
from commitwright.store import Store

REQUEST = Request("Describe this.", max_tokens=50, temperature=0.8, top_p=0.95)
SENT = {"route": "chat", "max_tokens": 50, "max_completion_tokens": 50, "temperature": 0.8, "top_p": 0.95}


@pytest.fixture
def opened(endpoint, tmp_path):
    return lambda **options: open_backend("tiny", endpoint.url, None, memory=tmp_path, long_running=False, **options)


def rejecting(*fields):
    return lambda body: next((error(400, param=field) for field in fields if field in body), "fix: it")


def test_a_reply_says_what_was_sent_and_who_answered_also_from_the_cache(endpoint, opened, tmp_path):
    endpoint.default, store = rejecting("temperature"), Store(tmp_path / "replies")
    for backend in (CachedBackend(opened(), store), CacheOnlyBackend(opened(), store)):
        reply = backend.write(REQUEST)
        assert (reply.model, reply.sent) == (SNAPSHOT, {name: SENT[name] for name in SENT if name != "temperature"})
    with pytest.raises(CommitwrightError, match=r"cached reply without `temperature`.*writer\.temperature to null"):
        CacheOnlyBackend(opened(), store, exact=True).write(REQUEST)


@pytest.mark.parametrize("rendering", ["chat", "completion"])
@pytest.mark.parametrize(
    ("fields", "unset"),
    [
        (["temperature"], {"temperature": None}),
        (["top_p"], {"top_p": 1.0}),
        (["max_tokens", "max_completion_tokens"], {"max_tokens": None}),
    ],
)
def test_an_exact_backend_names_the_key_and_the_remedy_works(endpoint, opened, rendering, fields, unset):
    endpoint.default, request = rejecting(*fields), replace(REQUEST, rendering=rendering)
    for _ in range(2):
        with pytest.raises(CommitwrightError, match=rf"In params\.yaml, set writer\.{fields[0]} to null"):
            opened(exact=True).write(request)
    assert opened(exact=True).write(replace(request, **unset)).sent.keys().isdisjoint(fields)


def test_a_rejection_in_plain_words_is_understood(endpoint, opened):
    endpoint.default = error(400, message="This model takes no temperature")
    with pytest.raises(CommitwrightError, match=r"writer\.temperature to null"):
        opened(exact=True).write(REQUEST)


def test_the_other_name_of_the_cap_is_no_loss(endpoint, opened):
    endpoint.default = rejecting("max_tokens", "store")
    assert opened(exact=True).write(REQUEST).sent == {name: SENT[name] for name in SENT if name != "max_tokens"}


def test_a_remembered_rejection_is_never_obeyed_silently(endpoint, opened):
    endpoint.script = [error(400, param="temperature")]
    opened().write(REQUEST)
    with pytest.raises(CommitwrightError, match="has rejected `temperature` before"):
        opened(exact=True).batch_body(REQUEST)
    assert opened(exact=True).write(REQUEST).sent == SENT
    assert opened(exact=True).batch_body(REQUEST)["temperature"] == 0.8


def test_a_systems_own_settings_are_recorded_and_have_their_own_remedy(endpoint, opened):
    request = Request("fix:", "completion", temperature=None, others=(0.7, 0.7))
    sent = {"route": "completions", "max_tokens": 40, "further_temperatures": [0.7, 0.7]}
    assert opened(exact=True).write(request).sent == sent
    endpoint.default = rejecting("temperature")
    with pytest.raises(CommitwrightError, match=r"writer\.rendering to chat"):
        opened(exact=True).write(request)


def test_replies_of_version_0_1_0_are_found_whole_and_claim_no_settings(tmp_path):
    store = Store(Path(shutil.copy(Path(__file__).with_name("released") / "replies.sqlite", tmp_path)))
    backend = CacheOnlyBackend(open_backend("tiny-135m", "http://127.0.0.1:43357/v1", None), store, exact=True)
    requests = [
        Request("Describe this."),
        REQUEST,
        Request("fix:", "completion", 16, top_p=0.9, others=(0.7, 0.7)),
        Request("Describe that.", sample=1),  # the server rejected its temperature
    ]
    assert [astuple(backend.write(request)) for request in requests] == [
        ("fix: close the file", False, False, 100, 7, (), 0.0148, None, None),
        ("feat: add a rea", True, False, 100, 7, (), 0.0028, None, None),
        ("read it", False, False, 100, 21, ("parse it", "load it"), 0.0179, None, None),
        ("docs: 说明缓存", False, False, 100, 7, (), 0.0028, None, None),
    ]
