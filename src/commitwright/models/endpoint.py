"""The back end for any OpenAI-compatible endpoint."""

import json
import os
import re
from dataclasses import replace
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions, formats_of, ollama_api, openai_api, sampling, split_name, transport
from commitwright.models.base import PromptTooLong, Reply, Request
from commitwright.models.dialect import COMPLETIONS_FIELD, TEMPLATED_COMPLETIONS, Dialect
from commitwright.models.keys import STORED_KEY, stored_key
from commitwright.models.openai_api import PARSE_ERRORS, ApiError
from commitwright.models.providers import DEFAULT_KEY_VARIABLE, PROVIDERS
from commitwright.models.retry import AttemptTimeout, Retrier, RetryableError
from commitwright.models.routing import Route, headers_for, no_url_error, route
from commitwright.models.sampling import RANDOMNESS_FIELDS
from commitwright.store import fingerprint

_MAX_ATTEMPTS_TO_CONNECT = 3
_MAX_EXTRA_SAMPLES = 7
_PROBE_TIMEOUT_SECONDS = 5
_FILE_NAME_CHARS = 16
_OPENAI_ACCOUNT = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
_ANTHROPIC_VERSION = "2023-06-01"


def create(prefix: str, name: str, options: BackendOptions) -> "EndpointBackend":
    found = route(f"{prefix}:{name}" if prefix else name, options.base_url, options.urls)
    if not found.url:
        raise no_url_error(found)
    if not found.model:
        raise CommitwrightError(f"name a model after the colon; `commitwright setup --provider {prefix}` lists them")
    key, source = key_for(found, options.api_key)
    if found.prefix and found.provider.hosted and not key:
        remedy = f"set it, or type it into `commitwright setup --provider {prefix}`"
        raise CommitwrightError(f"the model '{prefix}:{name}' needs a key in {source}: {remedy}")
    return EndpointBackend(found, options._replace(api_key=key), source)


def key_for(found: Route, api_key: str | None) -> tuple[str | None, str]:
    """The key, and where the user finds it. `api_key` is only for OpenAI and for the server at the `base_url`."""
    variable = found.provider.key_variable if found.prefix else DEFAULT_KEY_VARIABLE
    key = api_key if variable == DEFAULT_KEY_VARIABLE else os.environ.get(variable)
    if key and variable == DEFAULT_KEY_VARIABLE and key != os.environ.get(variable):
        return key, "the api_key setting"
    if not key and found.prefix and (stored := stored_key(found.address)):
        return stored, STORED_KEY
    return key, variable


class EndpointBackend:
    local = False

    def __init__(self, found: Route, options: BackendOptions, key_source: str) -> None:
        """It sends `options.api_key`. `key_source` is where errors tell the user to look for that."""
        self._route, self._exact, self._long_running = found, options.exact, options.long_running
        self._key, self.key_source = (options.api_key or "").strip(), key_source
        if options.api_key and not re.fullmatch(r"[!-~]+", self._key):
            raise CommitwrightError(f"{key_source} holds a space or a character that no key has")
        self.has_key = bool(self._key)
        self._headers = headers_for(found.url, options.headers)
        self._is_openais_client = found.prefix in ("", "openai")
        if self._is_openais_client:
            account = {header: os.environ[name] for header, name in _OPENAI_ACCOUNT.items() if os.environ.get(name)}
            self._headers = account | self._headers

        effort = options.reasoning_effort
        self.identity = f"{found.model} at {found.address}" + (f" with reasoning effort {effort}" if effort else "")
        self.formats = ("chat",) if found.provider.hosted else formats_of(f"server:{found.model}")
        file = options.memory / f"{fingerprint(self.identity)[:_FILE_NAME_CHARS]}.json" if options.memory else None
        self._dialect = Dialect(found, effort, options.exact, file)
        # A server stops loading its model when the client hangs up, so a second attempt would only start over.
        is_patient = not options.long_running or self._dialect.is_ollama
        self._retrier = Retrier(self.identity, options.deadline, patient=is_patient)

    @cached_property
    def _send(self) -> transport.Transport:
        """The SDK adds what it finds in OpenAI's variables, so no other provider is reached through it."""
        connect = transport.through_sdk if self._long_running and self._is_openais_client else transport.direct
        return connect(self._route.url, self._key or "none", self._headers)

    @cached_property
    def _send_to_ollama(self) -> transport.Transport:
        return transport.direct(ollama_api.root_of(self._route.url), self._key, self._headers)

    def write(self, request: Request) -> Reply:
        """Extra samples are requested one after another, so that the server can reuse the prompt it has processed."""
        first = self._request(request)
        temperatures = request.others[:_MAX_EXTRA_SAMPLES] if self._dialect.completes(request) else ()
        extra = [
            self._request(replace(request, temperature=temperature, sample=number))
            for number, temperature in enumerate(temperatures, 1)
        ]
        sent_temperatures = [(reply.sent or {}).get("temperature") for reply in extra]
        return replace(
            first,
            sent=(first.sent or {}) | ({"further_temperatures": sent_temperatures} if extra else {}),
            completion_tokens=sum(reply.completion_tokens for reply in (first, *extra)),
            others=tuple(reply.text for reply in extra if not reply.cut_off),
        )

    def list_models(self, timeout: float = _PROBE_TIMEOUT_SECONDS) -> list[str]:
        """The newest first. Azure lists what could be deployed, which is not what a request names, so it gives none."""
        send = self._send
        if self._route.provider is PROVIDERS["anthropic"]:  # the list is outside its OpenAI-compatible API
            native = {"x-api-key": self._key, "anthropic-version": _ANTHROPIC_VERSION}
            send = transport.direct(self._route.url, "", native | self._headers)
        try:
            response = send(openai_api.MODELS_PATH, None, timeout)
            if not response.ok:
                raise self._error(self._describe(_error_in(response), prompt=""))
            listed = openai_api.parse_model_names(json.loads(response.text))
        except transport.Unreachable:
            raise self._error(self._cannot_connect()) from None
        except (OSError, *PARSE_ERRORS):
            raise self._error("no usable answer") from None
        return [] if self._route.provider is PROVIDERS["azure"] else listed

    def probe(self) -> str:
        listed, model, provider = self.list_models(), self._route.model.removeprefix("models/"), self._route.provider
        takes_any_name = provider in (PROVIDERS["azure"], PROVIDERS["llamacpp"])
        if takes_any_name or any(re.fullmatch(rf"{re.escape(model)}(:latest|-\d{{8}})?", name) for name in listed):
            return f"{self.identity} answers"
        return f"{self.identity} answers, but does not list that model{self._advice_on_name()}"

    def batch_body(self, request: Request) -> dict[str, Any]:
        body = self._dialect.batch_body(request)
        if self._exact and (missing := sampling.missing_fields(request, body)):
            cause = f"{self.identity} has rejected `{missing[0]}` before, as {self._dialect.file} notes"
            raise sampling.dropped_setting_error(cause, missing[0])
        return body

    def _request(self, request: Request) -> Reply:
        # `_send` is evaluated first, so that importing the SDK does not count against the deadline.
        return self._retrier.call(partial(self._attempt, self._send, request), kind=request.max_tokens)

    def _attempt(self, send: transport.Transport, request: Request, timeout: float) -> Reply | None:
        """None means that the next attempt will be different, because of what the server has said."""
        body = self._dialect.body(request)
        completes = COMPLETIONS_FIELD in body
        is_raw = completes and self._dialect.is_ollama
        try:
            if is_raw:
                response = self._send_to_ollama(ollama_api.GENERATE_PATH, ollama_api.generate_body(body), timeout)
            else:
                response = send(openai_api.COMPLETIONS_PATH if completes else openai_api.CHAT_PATH, body, timeout)
        except TimeoutError:
            raise AttemptTimeout("no answer in time") from None
        except transport.Unreachable:
            raise RetryableError(self._cannot_connect(), max_attempts=_MAX_ATTEMPTS_TO_CONNECT) from None
        except OSError:
            raise RetryableError("the connection dropped") from None

        answer = openai_api.decoded(response.text)
        if not response.ok or (answer.get("error") and not answer.get("choices")):
            error = _error_in(response)
            if error.is_token_limit_reached:
                return Reply("", cut_off=True, sent=sampling.settings_in(body))
            self._adapt(error, response.retry_after_seconds, body, request)
            return None
        if completes and not is_raw and answer.get("system_fingerprint") == ollama_api.FINGERPRINT:
            self._dialect.reject(TEMPLATED_COMPLETIONS)
            return None
        self._dialect.accept(body)
        try:
            reply = ollama_api.parse_reply(answer) if is_raw else openai_api.parse_reply(answer)
        except PARSE_ERRORS:
            if answer.get("usage"):
                raise self._error("the answer cannot be read; it was billed, so it is not asked for again") from None
            raise RetryableError("the answer is not a chat completion") from None
        return replace(reply, sent=sampling.settings_in(body))

    def _adapt(self, error: ApiError, retry_after: float | None, body: dict[str, Any], request: Request) -> None:
        """Changes the dialect so that the request may succeed, or else raises the error."""
        if error.is_out_of_quota:
            raise self._error("the quota is exhausted (HTTP 429, insufficient_quota)")
        if error.is_context_overflow:
            if self._dialect.give_up_room(request, body):
                return
            raise PromptTooLong(f"{self.identity}: the prompt does not fit the model's context")
        if error.is_unknown_route and COMPLETIONS_FIELD in body:
            return self._dialect.reject(COMPLETIONS_FIELD)
        if error.is_transient:
            raise RetryableError(f"HTTP {error.status}", retry_after, detail=self._reason(error, request.prompt))
        named = error.rejected_fields(unquoted=self._exact) if error.is_invalid_request else []
        for name in filter(body.__contains__, named):
            if self._dialect.can_do_without(name) and (name != "max_tokens" or COMPLETIONS_FIELD not in body):
                return self._dialect.reject(name)
            if name == openai_api.EFFORT_FIELD:
                reason = self._reason(error, request.prompt)
                raise self._error(f"change or remove the setting {name}, which it rejects{reason}")
            if self._exact:
                if name in RANDOMNESS_FIELDS:
                    self._dialect.reject(name)  # so that no batch is exported in vain
                cause = f"{self.identity} rejects `{name}` (HTTP {error.status})"
                raise sampling.dropped_setting_error(cause, name, request)
        raise self._error(self._describe(error, request.prompt))

    def _describe(self, error: ApiError, prompt: str) -> str:
        advice = self._advice_on_name() if error.is_unknown_model else ""
        return f"{error.describe(self.key_source)}{advice}{self._reason(error, prompt)}"

    def _reason(self, error: ApiError, prompt: str) -> str:
        from commitwright.models.error_text import safe_to_show

        url = urlsplit(self._route.url)
        in_url = (unquote(url.username or ""), unquote(url.password or ""), *dict(parse_qsl(url.query)).values())
        reason = safe_to_show(error.message, prompt, (self._key, *self._headers.values(), *in_url))
        return f"; the server says: {reason}" if reason else ""

    def _advice_on_name(self) -> str:
        prefix, model = self._route.prefix, self._route.model
        if not prefix and (meant := split_name(model)[0]):
            title = PROVIDERS[meant].title
            return f"; with a base URL set, it reaches {title} only after `commitwright setup --provider {meant}`"
        if self._dialect.is_ollama:
            return f"; run `ollama pull {model}`"
        if prefix == "azure":
            return "; name your deployment, not its model"
        return f"; see `commitwright setup --provider {prefix} --list`" if prefix else ""

    def _cannot_connect(self) -> str:
        start = self._route.provider.how_to_start
        return "cannot connect" + (f"; start the server with `{start}`" if start else "")

    def _error(self, cause: str) -> CommitwrightError:
        return CommitwrightError(f"{self.identity if self._route.model else self._route.address}: {cause}")


def _error_in(response: transport.Response) -> ApiError:
    error = openai_api.parse_error(response.status, response.text)
    if response.ok:  # OpenRouter reports what fails behind it in the body of a 200
        return replace(error, status=int(error.code) if error.code.isdecimal() else HTTPStatus.BAD_GATEWAY)
    return replace(error, message=f"it is now at {response.location.partition('?')[0]}") if response.location else error
