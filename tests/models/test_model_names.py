"""How a model's name selects a back end."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.engine.budgets import room_for_diff
from commitwright.errors import CommitwrightError
from commitwright.models import DEFAULT_LOCAL_MODEL, formats_of, open_backend, split_name
from commitwright.models.providers import PROVIDERS
from commitwright.models.routing import route

OWN = "http://own.invalid/v1"
HOSTED = [prefix for prefix, provider in PROVIDERS.items() if provider.hosted and prefix != "openai"]


@pytest.mark.parametrize(
    ("model", "prefix", "name", "preferred"),
    [
        ("local", "local", DEFAULT_LOCAL_MODEL, "chat"),
        ("local:~/tuned:2", "local", "~/tuned:2", "completion"),
        ("openai:ft:tiny-135m:acme", "openai", "ft:tiny-135m:acme", "chat"),
        ("openai", "", "openai", "chat"),
        ("llama3:8b", "", "llama3:8b", "chat"),
        ("smollm2:135m", "", "smollm2:135m", "completion"),
        ("ollama:smollm2:135m", "ollama", "smollm2:135m", "completion"),
        ("openrouter:01-ai/yi-large:free", "openrouter", "01-ai/yi-large:free", "chat"),
        ("azure:chat", "azure", "chat", "chat"),
        ("command:llm -m a:b", "command", "llm -m a:b", "chat"),
    ],
)
def test_only_a_known_prefix_is_split_off(model, prefix, name, preferred):
    assert (*split_name(model), formats_of(model)[0]) == (prefix, name, preferred)


@given(st.sampled_from(HOSTED), st.text(max_size=20))
def test_no_name_leaves_the_server_at_the_base_url_for_a_provider_that_is_not_set_up(prefix, name):
    assert route(f"{prefix}:{name}", OWN, {}) == ("", f"{prefix}:{name}", OWN)


@pytest.mark.parametrize("tag", ["7b", "latest", "instruct", "v0.3", "7b-instruct-v0.2-q4_K_M", "text", "8x7B"])
def test_an_ollama_name_never_goes_to_mistral(tag, monkeypatch):
    monkeypatch.setenv("MISTRAL_API_KEY", "a-key")
    urls = {"mistral": PROVIDERS["mistral"].url}
    assert route(f"mistral:{tag}", OWN, urls).url == OWN
    with pytest.raises(CommitwrightError, match=f"nothing was sent: name it ollama:mistral:{tag},"):
        open_backend(f"mistral:{tag}", None, None, urls=urls)


def test_a_provider_that_is_set_up_or_on_this_machine_wins_over_the_base_url():
    urls = {"mistral": PROVIDERS["mistral"].url}
    assert route("mistral:codestral-latest", OWN, urls) == ("mistral", "codestral-latest", urls["mistral"])
    assert route("ollama:llama3", OWN, {}) == ("ollama", "llama3", PROVIDERS["ollama"].url)


@pytest.mark.parametrize(
    ("model", "value", "url"),
    [
        ("ollama:a", "gpu-box", "http://gpu-box:11434/v1"),
        ("ollama:a", ":9000", "http://127.0.0.1:9000/v1"),
        ("ollama:a", "::1", "http://[::1]:11434/v1"),
        ("ollama:a", "https://gpu-box/", "https://gpu-box/v1"),
        ("azure:a", "https://shop.openai.azure.com/", "https://shop.openai.azure.com/openai/v1"),
        ("lmstudio:a", "http://desk:1234/v1/", "http://desk:1234/v1"),
    ],
)
def test_a_providers_usual_variable_gives_its_url(model, value, url, monkeypatch):
    monkeypatch.setenv(PROVIDERS[split_name(model)[0]].url_variable, value)
    assert route(model, None, {}).url == url


@pytest.mark.parametrize(
    ("model", "advice"),
    [
        ("claude-haiku-4-5", "name it anthropic:claude-haiku-4-5,"),
        ("antropic:claude-haiku-4-5", "name it anthropic:claude-haiku-4-5,"),
        ("google/gemini-2.5-flash", "name it gemini:gemini-2.5-flash,"),
        ("gpt-4.1", "name it openai:gpt-4.1,"),
        ("llama3.2", "start its name with one of openai:, anthropic:"),
        ("anthropic:claude-haiku-4-5", "needs a key in ANTHROPIC_API_KEY"),
        ("azure:chat", "set AZURE_OPENAI_ENDPOINT"),
        ("groq:", "name a model after the colon"),
    ],
)
def test_a_name_that_leads_nowhere_gets_the_right_advice(model, advice):
    with pytest.raises(CommitwrightError, match=advice):
        open_backend(model, None, "sk-openai")


@pytest.mark.parametrize(
    ("model", "base_url", "room"),
    [
        ("anthropic:claude-haiku-4-5", None, 24_000),
        ("anthropic:claude-haiku-4-5", OWN, 5000),
        ("gemini-2.5-flash", PROVIDERS["gemini"].url, 24_000),
        ("llama3", "https://ollama.invalid/v1", 5000),
        ("ollama:llama3:8b", PROVIDERS["groq"].url, 5000),
        ("lmstudio:llama-3.2-3b", None, 2400),
        ("command:claude --print", OWN, 24_000),
        ("command:ollama run llama3", None, 5000),
        ("batch:large", OWN, 24_000),
    ],
)
def test_the_room_for_the_diff_follows_the_provider(model, base_url, room):
    assert room_for_diff(model, base_url) == room
