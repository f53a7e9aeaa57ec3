"""Any OpenAI-compatible endpoint. What is retried, and how, is decided here and nowhere else."""

import json
import math
import random
import re
import time
from contextlib import suppress
from dataclasses import replace
from email.utils import parsedate_to_datetime
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from commitwright.errors import CommitwrightError
from commitwright.store import fingerprint
from commitwright.writers import renderings_of, sampling, transport
from commitwright.writers.base import PromptTooLong, Reply, Request
from commitwright.writers.sampling import CAPS

OPENAI_URL = "https://api.openai.com/v1"

_ATTEMPTS = 10
_LONGEST_WAIT = 8
_ANSWERS_TO_KNOW_PACE, _LEAST_PATIENCE = 20, 5
_ATTEMPTS_TO_CONNECT = 3
_MOST_OTHERS = 7
_START_OF_ERROR = 300  # what follows may be an echo of the request
_RANDOMNESS = {"temperature", "top_p"}
_OPTIONAL = ("max_tokens", "max_completion_tokens", "temperature", "top_p", "store")
_URL = re.compile(r"https?://(?:[^/\s]*@)?(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::(?P<port>\d{1,5}))?(?:[/?]\S*)?")
_OVERFLOW = re.compile(
    r"context[ _-]?(length|window|size|limit)|too (long|many tokens|large)|maximum .{0,30}(length|tokens)|n_ctx", re.I
)
MALFORMED = (ValueError, LookupError, TypeError, AttributeError)
_CAUSES = {
    401: "the API key was rejected; check OPENAI_API_KEY",
    403: "this API key may not use the model",
    404: "the model is unknown there, or the URL is wrong (most end in /v1)",
}


class _Passing(Exception):
    """A fault that another attempt may not meet."""

    def __init__(self, cause: str, wait: float | None = None, attempts: int = _ATTEMPTS) -> None:
        super().__init__(cause)
        self.wait, self.attempts = wait, attempts


class _Stall(_Passing):
    pass


class EndpointWriter:
    local = False

    def __init__(
        self,
        model: str,
        base_url: str,
        api_key: str | None,
        deadline: float,
        memory: Path | None,
        sdk: bool,
        exact: bool,
    ) -> None:
        """`deadline` bounds one request with all its retries. Rejected fields are remembered in the `memory` folder."""
        if not (url := _URL.fullmatch(base_url)) or int(url["port"] or 0) >= 2**16:
            raise CommitwrightError("the endpoint's URL should look like http://localhost:11434/v1")
        address = urlsplit(base_url)
        if api_key and not re.fullmatch(r"[!-~]+", api_key.strip()):
            raise CommitwrightError("OPENAI_API_KEY holds a space or a character that no key has")
        self._model, self._url, self._key, self._deadline = model, base_url, (api_key or "").strip(), deadline
        self._exact = exact
        self._connect = transport.through_sdk if sdk else transport.direct
        self.address = f"{address.scheme}://{transport.host_of(base_url)}{address.path.rstrip('/')}"
        self.renderings = renderings_of(model if base_url != OPENAI_URL else "")
        self.identity = f"{model} at {self.address}"
        self._memory = memory / f"{fingerprint(self.identity)[:16]}.json" if memory else None
        self._pace: dict[int | None, tuple[int, float]] = {}
        """For each cap on tokens: how many answers have come, and the seconds of the slowest."""
        self._rejected = {"max_tokens"} if base_url == OPENAI_URL else set()
        if self._memory:
            with suppress(OSError, ValueError):
                self._rejected.update(json.loads(self._memory.read_bytes()))

    @cached_property
    def _send(self) -> transport.Transport:
        return self._connect(self._url, self._key or "none")

    def write(self, request: Request) -> Reply:
        """Further replies are asked for one after another, which lets a server keep the prompt it has read."""
        first = self._answer(request)
        temperatures = request.others[:_MOST_OTHERS] if self._completes(request) else ()
        more = [self._answer(replace(request, temperature=heat, sample=n)) for n, heat in enumerate(temperatures, 1)]
        further = [(reply.sent or {}).get("temperature") for reply in more]
        return replace(
            first,
            sent=(first.sent or {}) | ({"further_temperatures": further} if more else {}),
            completion_tokens=sum(reply.completion_tokens for reply in (first, *more)),
            others=tuple(reply.text for reply in more if not reply.cut_off),
        )

    def _completes(self, request: Request) -> bool:
        """A server with no route for completions gets their prompts as chats."""
        return request.rendering == "completion" and "prompt" not in self._rejected

    def _answer(self, request: Request) -> Reply:
        send = self._send
        end, attempt, stalls = time.monotonic() + self._deadline, 0, 0
        while True:
            try:
                start = time.monotonic()
                if reply := self._attempt(send, request, max(0.1, min(end - start, self._patience(request, stalls)))):
                    answers, slowest = self._pace.get(request.max_tokens, (0, 0))
                    self._pace[request.max_tokens] = answers + 1, max(slowest, time.monotonic() - start)
                    return reply
            except _Passing as fault:
                attempt, stalls = attempt + 1, stalls + isinstance(fault, _Stall)
                backoff = min(0.25 * 2 ** (attempt - 1), _LONGEST_WAIT) * random.uniform(0.75, 1.25)
                wait = backoff if fault.wait is None else fault.wait
                if attempt >= fault.attempts or time.monotonic() + wait >= end:
                    raise self._failure(f"{fault}; gave up after {attempt} attempt{'s' * (attempt > 1)}") from None
                time.sleep(wait)

    def _patience(self, request: Request, stalls: int) -> float:
        """One stalled attempt must leave time for another. Once the server's pace is known, a stall shows sooner."""
        answers, slowest = self._pace.get(request.max_tokens, (0, 0))
        by_pace = max(_LEAST_PATIENCE, 10 * slowest) * 2.0**stalls if answers >= _ANSWERS_TO_KNOW_PACE else math.inf
        return min(by_pace, self._deadline * 2 / 3)

    def probe(self) -> str:
        try:
            answer = self._send("/models", None, 5)
            if answer.status >= 300:
                raise self._failure(_CAUSES.get(answer.status, f"HTTP {answer.status}"))
            listed = {model["id"] for model in json.loads(answer.text)["data"]}
        except (OSError, *MALFORMED):
            raise self._failure("no usable answer") from None
        known = {self._model, f"{self._model}:latest"} & listed
        return f"{self.identity} answers" + ("" if known else ", but does not list that model")

    def batch_body(self, request: Request) -> dict[str, Any]:
        """A batch cannot adapt to an error, so it carries one cap: the newer, unless that is known to fail."""
        body = self._body(request, self._rejected if self._rejected & CAPS else {*self._rejected, "max_tokens"})
        if self._exact and (name := sampling.left_out(request, body)):
            raise sampling.unhonoured(f"{self.identity} has rejected `{name}` before, as {self._memory} notes", name)
        return body

    def _body(self, request: Request, without: set[str]) -> dict[str, Any]:
        fields = sampling.fields_of(request) | {"store": False}
        kept = {name: value for name, value in sorted(fields.items()) if name not in without}
        return {"model": self._model, "messages": [{"role": "user", "content": request.prompt}], **kept}

    def _withheld(self) -> set[str]:
        """An exact writer tries a remembered setting again, since the server may have changed. One cap is enough."""
        if not self._exact:
            return self._rejected
        return self._rejected - _RANDOMNESS - (CAPS if self._rejected >= CAPS else set())

    def _attempt(self, send: transport.Transport, request: Request, timeout: float) -> Reply | None:
        """None means that the request has been adapted and can go again at once."""
        path, body = "/chat/completions", self._body(request, self._withheld())
        if self._completes(request):
            kept: dict[str, Any] = {name: body[name] for name in ("model", "temperature", "top_p") if name in body}
            kept |= {"max_tokens": request.max_tokens} if request.max_tokens else {}
            path, body = "/completions", kept | {"prompt": request.prompt, "stop": ["\n"], "seed": request.sample}
        try:
            answer = send(path, body, timeout)
        except TimeoutError:
            raise _Stall("no answer in time") from None
        except transport.Unreachable:
            raise _Passing("cannot connect", attempts=_ATTEMPTS_TO_CONNECT) from None
        except OSError:
            raise _Passing("the connection dropped") from None
        if answer.status >= 300:
            self._adapt_or_raise(answer, set(body), request)
            return None
        if accepted := self._rejected.intersection(body) - CAPS:
            self._rejected -= accepted
            self._remember()
        try:
            return replace(reply_of(json.loads(answer.text)), sent=sampling.sent_in(body))
        except MALFORMED:
            raise _Passing("the answer is not a chat completion") from None

    def _adapt_or_raise(self, answer: transport.Answer, sent: set[str], request: Request) -> None:
        """A server's own wording is matched but never shown, since it may repeat the key or the prompt."""
        status, wording, retry_after = answer
        kind, code, param = _error_in(wording)
        if "insufficient_quota" in (kind, code):
            raise self._failure("the quota is exhausted (HTTP 429, insufficient_quota)")
        if status == 413 or (status in (400, 422, 500) and param not in _OPTIONAL and _OVERFLOW.search(wording)):
            raise PromptTooLong(f"{self.identity}: the prompt does not fit the model's context")
        if status in (404, 405, 501) and "prompt" in sent and code != "model_not_found":
            return self._reject("prompt")
        if status in (408, 429) or status >= 500:
            raise _Passing(f"HTTP {status}", _seconds(retry_after))
        if status in (400, 422):
            for name in filter(sent.__contains__, rejected_fields(wording, loosely=self._exact)):
                last_cap = name in CAPS and not sent >= CAPS
                if self._exact and (last_cap or name in _RANDOMNESS):
                    if not last_cap:
                        self._reject(name)  # so that no batch is exported in vain
                    raise sampling.unhonoured(f"{self.identity} rejects `{name}` (HTTP {status})", name, request)
                if not last_cap:
                    return self._reject(name)
        detail = f", {code}" if re.fullmatch(r"[a-z_]{1,40}", code) else ""
        cause = _CAUSES.get(404 if code == "model_not_found" else status, "the request was refused")
        raise self._failure(f"{cause} (HTTP {status}{detail})")

    def _reject(self, name: str) -> None:
        self._rejected.add(name)
        self._remember()

    def _remember(self) -> None:
        if self._memory:
            with suppress(OSError):
                self._memory.parent.mkdir(parents=True, exist_ok=True)
                self._memory.write_text(json.dumps(sorted(self._rejected)))

    def _failure(self, cause: str) -> CommitwrightError:
        return CommitwrightError(f"{self.identity}: {cause}")


def rejected_fields(wording: str, *, loosely: bool) -> list[str]:
    """The optional fields that an error names. `loosely` also takes a sampling field's name as a bare word."""
    if param := _error_in(wording)[2]:
        return [param] if param in _OPTIONAL else []
    start = wording[:_START_OF_ERROR]
    quoted = [name for name in _OPTIONAL if re.search(rf"""['"`]{name}\\?['"`]|: {name}\b""", start)]
    return quoted or [name for name in sampling.FIELDS if loosely and re.search(rf"\b{name}\b", start, re.I)]


def _error_in(wording: str) -> list[str]:
    """Its type, code and param."""
    with suppress(*MALFORMED):
        error = json.loads(wording).get("error") or json.loads(wording)
        return [str(error.get(name) or "") for name in ("type", "code", "param")]
    return ["", "", ""]


def reply_of(answer: Any) -> Reply:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message, ending = (
        choice["message"] if "message" in choice else {"content": choice["text"]},
        choice.get("finish_reason"),
    )
    text = message.get("content") or message.get("refusal") or ""
    model = answer.get("model")
    return Reply(
        text.encode(errors="replace").decode(),
        cut_off=ending == "length",
        refused=bool(message.get("refusal")) or ending == "content_filter",
        prompt_tokens=int(usage.get("prompt_tokens") or 0),
        completion_tokens=int(usage.get("completion_tokens") or 0),
        model=model.encode(errors="replace").decode() if model and isinstance(model, str) else None,
    )


def _seconds(retry_after: str) -> float | None:
    """The header holds either seconds or a date."""
    with suppress(ValueError):
        return max(0.0, float(retry_after))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
