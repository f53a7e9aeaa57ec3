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

CHAT_PATH, COMPLETIONS_PATH, MODELS_PATH = "/chat/completions", "/completions", "/models"
PARSE_ERRORS = (ValueError, LookupError, TypeError, AttributeError)
"""What reading a body that has the wrong shape can raise."""
INVALID_REQUEST_STATUSES = (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)

_NO_ROUTE_STATUSES = (HTTPStatus.NOT_FOUND, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.NOT_IMPLEMENTED)
_BUSY_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_OPTIONAL_FIELDS = ("max_tokens", "max_completion_tokens", "temperature", "top_p", "store")
_ERROR_CHARS_SEARCHED = 300  # what follows may be an echo of the request
_PLAIN_ERROR_CODE = re.compile(r"[a-z_]{1,40}")
_CONTEXT_OVERFLOW = re.compile(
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


def parse_reply(body: Any) -> Reply:
    """Reads the decoded JSON of a chat or a completion."""
    choice, usage = body["choices"][0], body.get("usage") or {}
    message = choice["message"] if "message" in choice else {"content": choice["text"]}
    text = message.get("content") or message.get("refusal") or ""
    finish_reason, model = choice.get("finish_reason"), body.get("model")
    return Reply(
        text.encode(errors="replace").decode(),
        cut_off=finish_reason == "length",
        refused=bool(message.get("refusal")) or finish_reason == "content_filter",
        prompt_tokens=int(usage.get("prompt_tokens") or 0),
        completion_tokens=int(usage.get("completion_tokens") or 0),
        model=model.encode(errors="replace").decode() if model and isinstance(model, str) else None,
    )


def parse_model_names(body: Any) -> set[str]:
    return {model["id"] for model in body["data"]}


@dataclass(frozen=True)
class ApiError:
    """An error response. Its text is searched but never shown, since it may repeat the key or the prompt."""

    status: int
    text: str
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
        return self.status in _NO_ROUTE_STATUSES and self.code != "model_not_found"

    @property
    def is_transient(self) -> bool:
        return self.status in _BUSY_STATUSES or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR

    def rejected_fields(self, *, unquoted: bool) -> list[str]:
        """The optional fields that the error names. With `unquoted`, a sampling field's name counts as a bare word."""
        if self.param:
            return [self.param] if self.param in _OPTIONAL_FIELDS else []
        start = self.text[:_ERROR_CHARS_SEARCHED]
        quoted = [name for name in _OPTIONAL_FIELDS if re.search(rf"""['"`]{name}\\?['"`]|: {name}\b""", start)]
        return quoted or [name for name in sampling.FIELDS if unquoted and re.search(rf"\b{name}\b", start, re.I)]

    def describe(self, key_variable: str) -> str:
        status = HTTPStatus.NOT_FOUND if self.code == "model_not_found" else self.status
        code = f", {self.code}" if _PLAIN_ERROR_CODE.fullmatch(self.code) else ""
        return f"{usual_cause(status, key_variable) or 'the request was refused'} (HTTP {self.status}{code})"


def parse_error(status: int, text: str) -> ApiError:
    with suppress(*PARSE_ERRORS):
        body = json.loads(text)
        error = body.get("error") or body
        return ApiError(status, text, *(str(error.get(name) or "") for name in ("type", "code", "param")))
    return ApiError(status, text)


def usual_cause(status: int, key_variable: str) -> str | None:
    causes: dict[int, str] = {
        HTTPStatus.UNAUTHORIZED: f"the API key was rejected; check {key_variable}",
        HTTPStatus.FORBIDDEN: "this API key may not use the model",
        HTTPStatus.NOT_FOUND: "the model is unknown there, or the URL is wrong (most end in /v1)",
    }
    return causes.get(status)
