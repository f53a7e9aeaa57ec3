"""OpenAI's wire format: request bodies, replies and errors. Nothing here sends a request or keeps state."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from commitwright.models import sampling
from commitwright.models.base import Reply, Request
from commitwright.patterns import lazy_regex

CHAT_PATH, COMPLETIONS_PATH, MODELS_PATH = "/chat/completions", "/completions", "/models"
EFFORT_FIELD = "reasoning_effort"
PARSE_ERRORS = (ValueError, RecursionError, LookupError, TypeError, AttributeError)
"""What reading a body that has the wrong shape can raise."""
INVALID_REQUEST_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)

_NO_ROUTE_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
_BUSY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_OPTIONAL_FIELDS = ("max_tokens", "max_completion_tokens", "temperature", "top_p", "store", EFFORT_FIELD)
_ERROR_CHARS_SEARCHED = 300  # what follows may be an echo of the request
_PLAIN_ERROR_CODE = lazy_regex(r"[a-z_]{1,40}")
_UNKNOWN_MODEL = r"(?i)^model: |(invalid|unknown|not a valid) model|\bmodels?\b.{0,100}\bnot (found|exist)"
_CONTEXT_OVERFLOW = lazy_regex(
    r"context[ _-]?(length|window|size|limit)|too (long|many tokens|large)|maximum .{0,30}(length|tokens)|n_ctx", re.I
)


def chat_body(model: str, request: Request, without: Collection[str]) -> dict[str, Any]:
    fields = sampling.fields_of(request) | {"store": False}
    allowed = {name: value for name, value in sorted(fields.items()) if name not in without}
    return {"model": model, "messages": [{"role": "user", "content": request.prompt}], **allowed}


def completion_body(model: str, request: Request, without: Collection[str]) -> dict[str, Any]:
    """This route has only one name for the token limit, so the limit is always sent."""
    fields = sampling.fields_of(request)
    allowed = {name: fields[name] for name in sampling.RANDOMNESS_FIELDS if name in fields and name not in without}
    limit = {"max_tokens": request.max_tokens} if request.max_tokens else {}
    return {"model": model, **allowed, **limit, "prompt": request.prompt, "stop": ["\n"], "seed": request.sample}


def decoded(text: str) -> dict[str, Any]:
    """The JSON object in a response's body, or an empty one. Gemini wraps its errors in a list."""
    with suppress(*PARSE_ERRORS):
        body = json.loads(text)
        return {**(body[0] if isinstance(body, list) else body)}
    return {}


def parse_reply(body: Any) -> Reply:
    """Reads the decoded JSON of a chat or a completion. Gemini gives no message if reasoning took all the tokens."""
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice.get("message") or {"content": choice.get("text") if "finish_reason" in choice else choice["text"]}
    text = message.get("content") or message.get("refusal") or ""
    if isinstance(text, list):  # Mistral's reasoning is a part of another type
        text = "".join(part["text"] for part in text if part.get("type") == "text")
    finish_reason, model = choice.get("finish_reason"), body.get("model")
    return Reply(
        text.encode(errors="replace").decode(),
        cut_off=finish_reason in ("length", "model_length"),
        refused=bool(message.get("refusal")) or finish_reason == "content_filter",
        prompt_tokens=int(usage.get("prompt_tokens") or 0),
        completion_tokens=int(usage.get("completion_tokens") or 0),
        model=model.encode(errors="replace").decode() if model and isinstance(model, str) else None,
    )


def parse_model_names(body: Any) -> list[str]:
    """The newest first. Gemini puts `models/` before each name, and an Ollama without models gives null."""
    models = sorted(body["data"] or [], key=lambda model: model.get("created") or 0, reverse=True)
    return [model["id"].removeprefix("models/") for model in models if model["id"].isprintable()]


@dataclass(frozen=True)
class ApiError:
    """An error response. Its text and its message may repeat the key or the prompt, and are never shown as they are."""

    status: int
    text: str
    message: str = ""
    type: str = ""
    code: str = ""
    param: str = ""

    @property
    def is_out_of_quota(self) -> bool:
        return "insufficient_quota" in (self.type, self.code)

    @property
    def is_context_overflow(self) -> bool:
        return self.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or (
            self.status in (*INVALID_REQUEST_STATUSES, HTTPStatus.INTERNAL_SERVER_ERROR)
            and self.param not in _OPTIONAL_FIELDS
            and bool(_CONTEXT_OVERFLOW.search(self.text))
        )

    @property
    def is_unknown_route(self) -> bool:
        return self.status in _NO_ROUTE_STATUSES and not self.is_unknown_model

    @property
    def is_unknown_model(self) -> bool:
        is_refusal = self.is_invalid_request or self.status == HTTPStatus.NOT_FOUND
        return self.code in ("model_not_found", "DeploymentNotFound") or (
            is_refusal and bool(re.search(_UNKNOWN_MODEL, self.message[:_ERROR_CHARS_SEARCHED]))
        )

    @property
    def is_invalid_request(self) -> bool:
        return self.status in INVALID_REQUEST_STATUSES

    @property
    def is_token_limit_reached(self) -> bool:
        """OpenAI's way of saying that reasoning left no tokens for the answer."""
        return self.is_invalid_request and "output limit was reached" in self.message[:_ERROR_CHARS_SEARCHED]

    @property
    def is_transient(self) -> bool:
        return self.status in _BUSY_STATUSES or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    def rejected_fields(self, *, unquoted: bool) -> list[str]:
        """The optional fields that the error names. With `unquoted`, a sampling field's name counts as a bare word."""
        if self.param:
            return [self.param] if self.param in _OPTIONAL_FIELDS else []
        start = self.text[:_ERROR_CHARS_SEARCHED]
        quoted = [name for name in _OPTIONAL_FIELDS if re.search(rf"""['"`]{name}\\?['"`]|: {name}\b""", start)]
        bare = sampling.FIELDS if unquoted else sorted(sampling.TOKEN_LIMIT_FIELDS)
        named = quoted or [name for name in bare if re.search(rf"\b{name}\b", start, re.I)]
        return named or (
            [EFFORT_FIELD] if re.search("reasoning|think", self.message[:_ERROR_CHARS_SEARCHED], re.I) else []
        )

    def describe(self, key_source: str) -> str:
        causes: dict[int, str] = {
            HTTPStatus.UNAUTHORIZED: f"the API key was rejected; check {key_source}",
            HTTPStatus.PAYMENT_REQUIRED: "the account has no credit left",
            HTTPStatus.FORBIDDEN: "this API key may not use the model",
            HTTPStatus.NOT_FOUND: "the model is unknown there, or the URL is wrong (most end in /v1)",
        }
        cause = causes.get(self.status, "the request was refused")
        if self.is_unknown_model:
            cause = "the model is unknown there"
        elif HTTPStatus.MULTIPLE_CHOICES <= self.status < HTTPStatus.BAD_REQUEST:
            cause = "the URL has moved; set the new one"
        code = f", {self.code}" if _PLAIN_ERROR_CODE.fullmatch(self.code) else ""
        return f"{cause} (HTTP {self.status}{code})"


def parse_error(status: int, text: str) -> ApiError:
    body = decoded(text)
    error = body["error"] if isinstance(body.get("error"), dict) else body
    is_plain_text = not body and "<" not in text  # a proxy's page of HTML tells no more than its status
    message = text if is_plain_text else _message_in(body)
    return ApiError(status, text, message, *(str(error.get(name) or "") for name in ("type", "code", "param")))


def _message_in(value: Any) -> str:
    """Mistral and others report a validation error as a list, each item of which has a `msg` and its place."""
    if isinstance(value, list):
        return "; ".join(map(_message_in, value))
    if not isinstance(value, dict):
        return value if isinstance(value, str) else ""
    if isinstance(place := value.get("loc"), list) and place:
        return f"{place[-1]}: {value.get('msg')}"
    return next(filter(None, (_message_in(value.get(name)) for name in ("message", "error", "detail"))), "")
