"""How a model's name selects a back end."""

import pytest

from commitwright.errors import CommitwrightError
from commitwright.models import BACKENDS, DEFAULT_LOCAL_MODEL, formats_of, open_backend, split_name
from commitwright.models.base import Request
from commitwright.models.providers import PROVIDERS, Provider


@pytest.mark.parametrize(
    ("model", "prefix", "name", "preferred"),
    [
        ("local", "local", DEFAULT_LOCAL_MODEL, "completion"),
        ("local:~/tuned:2", "local", "~/tuned:2", "completion"),
        ("openai:ft:tiny-135m:acme", "openai", "ft:tiny-135m:acme", "chat"),
        ("openai", "", "openai", "chat"),
        ("llama3:8b", "", "llama3:8b", "chat"),
        ("smollm2:135m", "", "smollm2:135m", "completion"),
    ],
)
def test_only_a_known_prefix_is_split_off(model, prefix, name, preferred):
    assert (*split_name(model), formats_of(model)[0]) == (prefix, name, preferred)


def test_a_provider_is_one_row_and_gets_only_its_own_key(endpoint, monkeypatch):
    monkeypatch.setitem(PROVIDERS, "acme", Provider(endpoint.url, "ACME_API_KEY", ("store",)))
    monkeypatch.setitem(BACKENDS, "acme", BACKENDS["openai"])
    with pytest.raises(CommitwrightError, match="'acme:tiny' needs a key in ACME_API_KEY"):
        open_backend("acme:tiny", None, "sk-openai")
    monkeypatch.setenv("ACME_API_KEY", "acme-key")
    open_backend("acme:tiny", None, "sk-openai", long_running=False).write(Request("Describe this."))
    ((_, headers),), (body,) = endpoint.received, endpoint.requests
    assert (headers["Authorization"], body["model"], "store" in body) == ("Bearer acme-key", "tiny", False)
