"""Each provider's double on loopback, and what goes to whom."""

import json
from dataclasses import replace

import providers
import pytest
from endpoint import completion, error
from hypothesis import given
from hypothesis import strategies as st

from commitwright.engine.prompter import Prompt, Prompter, PromptSettings
from commitwright.engine.session import open_session
from commitwright.errors import CommitwrightError
from commitwright.models import open_backend
from commitwright.models.base import Request
from commitwright.models.error_text import safe_to_show
from commitwright.models.providers import PROVIDERS

REQUEST = Request("Describe this change:\n+def read_trailer(data):\n+    return merger_plan", max_tokens=80)
MODELS = """openai:gpt-4.1-mini openai:gpt-5.4-mini openai:o4-mini openai:gpt-6-luna anthropic:claude-opus-4-7
    gemini:gemini-2.5-flash gemini:gemma-3-27b-it azure:our-deployment openrouter:deepseek/deepseek-v4-flash
    groq:openai/gpt-oss-120b groq:qwen/qwen3-32b groq:llama-3.3-70b-versatile deepseek:deepseek-chat
    deepseek:deepseek-v4-flash mistral:magistral-medium-latest ollama:llama3.2 ollama:qwen3:8b ollama:gpt-oss:20b
    ollama:deepseek-r1:8b lmstudio:qwen/qwen3-8b llamacpp:default server:tiny"""


@pytest.fixture
def opened(endpoint, monkeypatch, tmp_path):
    """Every provider is at the endpoint, and has a key of its own."""
    for prefix, provider in PROVIDERS.items():
        monkeypatch.setenv(f"COMMITWRIGHT_{prefix.upper()}_URL", endpoint.url)
        monkeypatch.setenv(provider.key_variable, f"key-of-{prefix}")
    usual = {"long_running": False, "memory": tmp_path, "deadline": 5}
    return lambda model, **options: open_backend(model, endpoint.url, "key-of-openai", **usual | options)


@pytest.mark.parametrize("model", MODELS.split())
def test_the_first_request_succeeds_and_has_only_that_providers_key(endpoint, opened, model, monkeypatch):
    prefix, _, name = model.partition(":")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "ours")
    endpoint.default = getattr(providers, prefix)
    assert opened(model, long_running=True).write(REQUEST).text == providers.MESSAGE
    ((_, headers),), (body,) = endpoint.received, endpoint.requests
    assert (headers["Authorization"], body["model"]) == (f"Bearer key-of-{prefix}", name)
    assert headers["OpenAI-Project"] == ("ours" if prefix == "openai" else None)


@pytest.mark.parametrize(
    ("model", "double", "attempts"),
    [
        ("gemini-2.5-flash", providers.gemini, 1),
        ("gpt-5.4", providers.openai, 1),
        ("claude-opus-4-7", providers.anthropic, 1),
        ("tiny", providers.gemini, 3),
        ("magistral", providers.mistral, 3),
    ],
)
def test_behind_a_base_url_the_name_or_else_the_errors_give_the_fields(endpoint, opened, model, double, attempts):
    endpoint.default = double
    assert [opened(model).write(REQUEST).text for _ in range(2)] == [providers.MESSAGE] * 2
    assert len(endpoint.requests) == attempts + 1


def test_a_reasoning_model_gets_low_effort_unless_the_user_sets_another(endpoint, opened):
    usual, high = opened("openai:gpt-5.4"), opened("openai:gpt-5.4", reasoning_effort="high")
    assert [backend.write(REQUEST).sent["reasoning_effort"] for backend in (usual, high)] == ["low", "high"]
    assert usual.identity == f"gpt-5.4 at {endpoint.url}" != high.identity
    endpoint.default = providers.ollama
    with pytest.raises(CommitwrightError, match=r"remove the setting reasoning_effort.*does not support thinking"):
        opened("ollama:llama3.2", reasoning_effort="high").write(REQUEST)


def test_a_measured_run_keeps_its_settings(endpoint, opened):
    endpoint.default = providers.openai
    with pytest.raises(CommitwrightError, match=r"writer\.temperature to null"):
        opened("openai:gpt-5.4", exact=True).write(REQUEST)
    assert opened("openai:gpt-5.4", exact=True).write(replace(REQUEST, temperature=None)).text == providers.MESSAGE
    endpoint.default = "fix: it"
    sent = opened("mistral:codestral-latest", exact=True).write(REQUEST).sent
    assert sent == {"route": "chat", "max_tokens": 80, "temperature": 0.0}


def test_a_limit_that_is_reported_as_an_error_gets_more_room(endpoint, opened):
    endpoint.script = [lambda _: providers.azure({"model": "", "store": False, "max_completion_tokens": 80})]
    Prompter(opened("tiny"), PromptSettings("$diff", "chat", 400, 80)).ask(Prompt(lambda _: {"diff": "x"}))
    assert [(body["max_tokens"], body["max_completion_tokens"]) for body in endpoint.requests] == [
        (80, 80),
        (4080,) * 2,
    ]


def test_room_that_a_small_context_cannot_hold_is_given_up(endpoint, opened):
    endpoint.script = [error(400, message="This model's maximum context length is 4096 tokens")]
    opened("qwen3-8b").write(REQUEST)
    assert [body["max_tokens"] for body in endpoint.requests] == [4080, 80]


@pytest.mark.parametrize(("model", "first"), [("ollama:smollm2:135m", []), ("smollm2:135m", ["/v1/completions"])])
def test_ollama_completes_through_its_own_api(endpoint, opened, model, first):
    endpoint.default = providers.ollama
    for _ in range(2):
        assert opened(model).write(Request("fix:", "completion", 16)).text == "guard it"
    assert [path for path, _ in endpoint.received] == [*first, "/api/generate", "/api/generate"]
    assert endpoint.requests[-1]["options"]["num_predict"] == 16


def test_a_model_that_ollama_lacks_is_named_and_not_taken_for_a_missing_route(endpoint, opened):
    endpoint.default = 404, {"error": "model 'smollm2:135m' not found"}, {}
    with pytest.raises(CommitwrightError, match="run `ollama pull smollm2:135m`"):
        opened("ollama:smollm2:135m").write(Request("fix:", "completion"))
    assert len(endpoint.requests) == 1


def test_a_model_that_loads_for_most_of_the_deadline_is_waited_for(endpoint, opened):
    endpoint.delay = 1.5
    assert opened("tiny", deadline=2.1).write(REQUEST).text == endpoint.default
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize("long_running", [True, False])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (error(402, message="Insufficient Balance"), r"no credit left \(HTTP 402\); the server says: Insufficient Bal"),
        ((308, b"", {"Location": "/v2/chat?key=1"}), r"URL has moved.*now at /v2/chat$"),
        ((200, {"error": {"code": 403, "message": "Key limit exceeded"}}, {}), "HTTP 403.*Key limit exceeded"),
        ((400, [{"error": {"code": 400, "message": "Please pass a valid API key"}}], {}), "pass a valid API key"),
        (completion(7), "was billed"),
    ],
)
def test_a_final_answer_is_named_and_not_asked_for_again(endpoint, opened, answer, cause, long_running):
    endpoint.default = answer
    with pytest.raises(CommitwrightError, match=cause):
        opened("tiny", long_running=long_running).write(REQUEST)
    assert len(endpoint.requests) == 1


@pytest.mark.parametrize(
    "echo",
    [
        "key-of-openai",
        "key-of-op***",
        "team-secret",
        "'merger_plan'",
        REQUEST.prompt,
        repr(REQUEST.prompt[10:50]),
        json.dumps({"messages": REQUEST.prompt}),
    ],
)
def test_the_servers_reason_is_shown_without_keys_or_the_prompt(endpoint, opened, echo):
    endpoint.default = error(400, message=f"Blocked by policy\x1b[2J: {echo}")
    with pytest.raises(CommitwrightError, match="the server says: Blocked by policy") as raised:
        opened("tiny", headers={endpoint.url: {"X-Team": "team-secret"}}).write(REQUEST)
    assert not any(text in str(raised.value) for text in ("key-of", "secret", "merger", "trailer", "change", "\x1b"))


@given(st.text(), st.integers(0, 12), st.integers(30, 70), st.sampled_from([str, repr, json.dumps]))
def test_no_piece_of_the_prompt_survives_in_any_escaping(before, start, end, escaped):
    shown = safe_to_show(f"{before} {escaped(REQUEST.prompt[start:end])}", REQUEST.prompt, ())
    assert not any(text in shown for text in ("read_", "merger_", "\n"))


def test_headers_go_only_to_the_url_that_they_are_set_for(endpoint, opened, monkeypatch):
    host = endpoint.url.removesuffix("/v1")
    others = (host[:-1], f"{host}/v", f"{host}/v2", "https://other.invalid")
    monkeypatch.setenv("COMMITWRIGHT_HEADERS", json.dumps({host: {"X-Run": "7"}}))
    opened("tiny", headers={endpoint.url: {"X-Team": "a"}} | {url: {"X-Other": "b"} for url in others}).write(REQUEST)
    assert [name for name in endpoint.received[0][1] if name.startswith("X-")] == ["X-Team", "X-Run"]
    with pytest.raises(CommitwrightError, match="each with a line of ASCII"):
        opened("tiny", headers={host: {"X-Team": "a\r\nHost: other"}})


def test_a_key_beside_a_base_url_is_for_that_server_alone(endpoint, monkeypatch, tmp_path):
    (tmp_path / "commitwright").mkdir()
    (tmp_path / "commitwright/config.toml").write_text(f'base_url = "{endpoint.url}"\napi_key = "servers-own"\n')
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    session = open_session(None, print)
    session.backend("tiny").write(REQUEST)
    assert endpoint.received[0][1]["Authorization"] == "Bearer servers-own"
    with pytest.raises(CommitwrightError, match="needs a key in OPENAI_API_KEY"):
        session.backend("openai:gpt-4.1")
    monkeypatch.setenv("COMMITWRIGHT_OPENAI_URL", endpoint.url)
    session.backend("openai:gpt-4.1").write(REQUEST)
    assert endpoint.received[1][1]["Authorization"] == "Bearer servers-own"
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    open_session(None, print).backend("tiny").write(REQUEST)
    assert endpoint.received[2][1]["Authorization"] == "Bearer servers-own"


@pytest.mark.parametrize(
    ("model", "listed", "ending"),
    [
        ("gemini:gemini-2.5-flash", [{"id": "models/gemini-2.5-flash"}], "answers"),
        ("anthropic:claude-haiku-4-5", [{"id": "claude-haiku-4-5-20251001"}], "answers"),
        ("azure:ours", [{"id": "gpt-4.1"}], "answers"),
        ("ollama:llama3.2", None, "run `ollama pull llama3.2`"),
        ("groq:typo", [{"id": "llama"}], "`commitwright setup --provider groq --list`"),
    ],
)
def test_a_probe_reads_each_providers_list(endpoint, opened, model, listed, ending):
    endpoint.models = 200, {"data": listed}, {}
    assert opened(model).probe().endswith(ending)
    ((_, headers),) = endpoint.listings
    assert headers["x-api-key"] == ("key-of-anthropic" if "anthropic" in model else None)
