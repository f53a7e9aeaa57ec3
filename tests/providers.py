"""What each provider accepts and answers, as a function of the request's body for an `Endpoint`.

The fields are those of each one's documentation, SDK or source. Where one ignores an unknown field, so does its double.
"""

import re

from endpoint import completion, error

MESSAGE = "fix: guard the empty cart"
_COMMON = {"model", "messages", "temperature", "top_p", "stop", "stream", "max_tokens", "reasoning_effort"}
_REASONING_TOKENS = 600


def _answer(limit, reasons=True, **message):
    assert limit, "the token limit is not under a name that this provider reads"
    return completion("", "length") if reasons and limit < _REASONING_TOKENS else completion(MESSAGE, **message)


def openai(body, reasons=None):
    reasons = bool(re.match(r"o\d|gpt-[5-9]", body["model"])) if reasons is None else reasons
    unsupported = {"n", "max_tokens", "temperature", "top_p"} if reasons else {"reasoning_effort"}
    for name in unsupported & body.keys():
        return error(400, message=f"Unsupported parameter: '{name}'", param=name, code="unsupported_parameter")
    assert body["store"] is False
    if reasons and body["max_completion_tokens"] < _REASONING_TOKENS:
        return error(400, message="Could not finish the message because max_tokens or model output limit was reached.")
    return completion(MESSAGE)


def azure(body):
    return openai(body, reasons=True)


def anthropic(body):
    if "temperature" in body:
        return error(400, message="`temperature` is deprecated for this model.", type="invalid_request_error")
    return _answer(body.get("max_tokens") or body.get("max_completion_tokens"))


def gemini(body):
    def refusal(message):
        return 400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}], {}

    for name in body.keys() - _COMMON - {"max_completion_tokens"}:
        return refusal(f'Invalid JSON payload received. Unknown name "{name}": Cannot find field.')
    if {"max_tokens", "max_completion_tokens"} <= body.keys():
        return refusal("max_tokens and max_completion_tokens cannot both be set")
    return _answer(body.get("max_tokens") or body.get("max_completion_tokens"), "gemini" in body["model"])


def openrouter(body):
    return _answer(body.get("max_tokens") or body.get("max_completion_tokens"), reasoning="It is a guard.")


def groq(body):
    efforts = {"openai": ("low", "medium", "high"), "qwen": ("none", "default")}.get(body["model"].split("/")[0], ())
    if "store" in body or body.get("reasoning_effort") not in (None, *efforts):
        return error(400, message="`reasoning_effort` is not supported with this model", type="invalid_request_error")
    return _answer(body.get("max_completion_tokens"), efforts and body.get("reasoning_effort") != "none")


def deepseek(body):
    return _answer(body.get("max_tokens"), body["model"] != "deepseek-chat", reasoning_content="It is a guard.")


def mistral(body):
    if extra := sorted(body.keys() - _COMMON):
        refusal = {"type": "extra_forbidden", "msg": "Extra inputs are not permitted"}
        detail = [{**refusal, "loc": ["body", name], "input": body[name]} for name in extra]
        return 422, {"object": "error", "message": {"detail": detail}, "type": "invalid_request_error"}, {}
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "It is a guard."}]}
    return _answer(body.get("max_tokens"), content=[thinking, {"type": "text", "text": MESSAGE}])


def ollama(body):
    if body.get("raw"):
        return 200, {"model": body["model"], "response": "guard it", "done_reason": "stop", "eval_count": 2}, {}
    if "prompt" in body:
        choice = {"text": "Sure! This looks like a commit message.", "finish_reason": "stop"}
        return 200, {"system_fingerprint": "fp_ollama", "choices": [choice]}, {}
    thinks, effort = re.match("qwen3|gpt-oss|deepseek-r1", body["model"]), body.get("reasoning_effort")
    if not thinks and effort not in (None, "none"):
        return error(400, message=f'"{body["model"]}" does not support thinking', type="invalid_request_error")
    return _answer(body.get("max_tokens"), thinks and (effort != "none" or "qwen3" not in body["model"]))


def lmstudio(body):
    return _answer(body.get("max_tokens"), "qwen3" in body["model"])


llamacpp = server = lmstudio
