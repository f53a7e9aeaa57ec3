"""The sampling settings in a request's body, and the error for a run that must not drop one."""

from collections.abc import Collection, Mapping
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.models.base import Request

TOKEN_LIMIT_FIELDS = frozenset({"max_tokens", "max_completion_tokens"})
RANDOMNESS_FIELDS = ("temperature", "top_p")
FIELDS = (*sorted(TOKEN_LIMIT_FIELDS), *RANDOMNESS_FIELDS)


def fields_of(request: Request) -> dict[str, Any]:
    """The token limit is there under both of the names that servers know."""
    fields = {**dict.fromkeys(TOKEN_LIMIT_FIELDS, request.max_tokens), "temperature": request.temperature}
    fields |= {"top_p": request.top_p} if request.top_p < 1 else {}
    return {name: value for name, value in fields.items() if value is not None}


def settings_in(body: Mapping[str, Any]) -> dict[str, Any]:
    """The route and the sampling settings of a request body, as `Reply.sent` records them."""
    route = "chat" if "messages" in body else "completions"
    return {"route": route, **{name: body[name] for name in (*FIELDS, "reasoning_effort") if name in body}}


def missing_fields(request: Request, sent: Collection[str]) -> list[str]:
    """The request's sampling fields that are not among those `sent`. Either name of the token limit counts as both."""
    present = {*sent, *(() if TOKEN_LIMIT_FIELDS.isdisjoint(sent) else TOKEN_LIMIT_FIELDS)}
    return [name for name in sorted(fields_of(request)) if name not in present]


def dropped_setting_error(cause: str, field: str, request: Request | None = None) -> CommitwrightError:
    if request and request.others:
        remedy = "this system draws its completions with settings of its own, so set writer.rendering to chat"
    else:
        key = "max_tokens" if field in TOKEN_LIMIT_FIELDS else field
        remedy = f"set writer.{key} to null, which leaves it to the model"
    return CommitwrightError(f"{cause}, and a measured run drops no setting by itself. In params.yaml, {remedy}")
