"""The sampling settings in a request's body, and the error of a run that may not do without one."""

from collections.abc import Collection, Mapping
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.writers.base import Request

CAPS = frozenset({"max_tokens", "max_completion_tokens"})
FIELDS = (*sorted(CAPS), "temperature", "top_p")


def fields_of(request: Request) -> dict[str, Any]:
    """Servers know the cap under one of two names, so it goes under both."""
    fields = {**dict.fromkeys(CAPS, request.max_tokens), "temperature": request.temperature}
    fields |= {"top_p": request.top_p} if request.top_p < 1 else {}
    return {name: value for name, value in fields.items() if value is not None}


def sent_in(body: Mapping[str, Any]) -> dict[str, Any]:
    """What a reply records of the body that it answers."""
    route = "chat" if "messages" in body else "completions"
    return {"route": route, **{name: body[name] for name in FIELDS if name in body}}


def left_out(request: Request, sent: Collection[str]) -> str | None:
    """A setting that the request has and the `sent` fields lack. Either name of the cap stands for both."""
    present = {*sent, *(() if CAPS.isdisjoint(sent) else CAPS)}
    return next((name for name in sorted(fields_of(request)) if name not in present), None)


def unhonoured(cause: str, field: str, request: Request | None = None) -> CommitwrightError:
    if request and request.others:
        remedy = "this system draws its completions with settings of its own, so set writer.rendering to chat"
    else:
        remedy = f"set writer.{'max_tokens' if field in CAPS else field} to null, which leaves it to the model"
    return CommitwrightError(f"{cause}, and a measured run drops no setting by itself. In params.yaml, {remedy}")
