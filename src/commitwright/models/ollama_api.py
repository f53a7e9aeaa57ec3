"""Ollama's own route for a raw completion. Its /v1/completions wraps the prompt in the model's chat template."""

from typing import Any

from commitwright.models.base import Reply

GENERATE_PATH = "/api/generate"
FINGERPRINT = "fp_ollama"
"""The `system_fingerprint` in each answer of its OpenAI-compatible routes."""

_OPTIONS = {"max_tokens": "num_predict", "temperature": "temperature", "top_p": "top_p", "stop": "stop", "seed": "seed"}


def root_of(url: str) -> str:
    base, mark, query = url.partition("?")
    return base.rstrip("/").removesuffix("/v1") + mark + query


def generate_body(completion: dict[str, Any]) -> dict[str, Any]:
    """Translates the body of an OpenAI completion."""
    options = {theirs: completion[name] for name, theirs in _OPTIONS.items() if name in completion}
    prompt = {"model": completion["model"], "prompt": completion["prompt"]}
    return {**prompt, "raw": True, "stream": False, "options": options}


def parse_reply(body: Any) -> Reply:
    return Reply(
        body["response"].encode(errors="replace").decode(),
        cut_off=body.get("done_reason") == "length",
        prompt_tokens=int(body.get("prompt_eval_count") or 0),
        completion_tokens=int(body.get("eval_count") or 0),
        model=body.get("model"),
    )
