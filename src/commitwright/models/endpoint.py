"""The back end for any OpenAI-compatible endpoint. It learns which request fields its server rejects."""

import json
import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import Any
from urllib.parse import urlsplit

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions, formats_of, openai_api, sampling, transport
from commitwright.models.base import PromptTooLong, Reply, Request
from commitwright.models.openai_api import PARSE_ERRORS
from commitwright.models.providers import DEFAULT_KEY_VARIABLE, PROVIDERS
from commitwright.models.retry import AttemptTimeout, Retrier, RetryableError
from commitwright.models.sampling import RANDOMNESS_FIELDS, TOKEN_LIMIT_FIELDS
from commitwright.store import fingerprint

_MAX_ATTEMPTS_TO_CONNECT = 3
_MAX_EXTRA_SAMPLES = 7
_PROBE_TIMEOUT_SECONDS = 5
_MAX_PORT = 65_535
_FILE_NAME_CHARS = 16
_COMPLETIONS_FIELD = "prompt"
"""Only a completion has this field, so among the rejected fields it stands for that whole route."""
_URL = re.compile(r"https?://(?:[^/\s]*@)?(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::(?P<port>\d{1,5}))?(?:[/?]\S*)?")


def create(prefix: str, name: str, options: BackendOptions) -> "EndpointBackend":
    if provider := PROVIDERS.get(prefix):
        # The configured key is OpenAI's or that of the user's own server, and must reach no other provider.
        variable = provider.key_variable
        key = options.api_key if variable == DEFAULT_KEY_VARIABLE else os.environ.get(variable)
        if not key:
            raise CommitwrightError(f"the model '{prefix}:{name}' needs a key in {variable}")
        return EndpointBackend(name, provider.url, options._replace(api_key=key), variable)
    if not options.base_url:
        raise CommitwrightError(
            f"the model '{name}' has no endpoint, so nothing was sent: set OPENAI_BASE_URL for your own server,"
            f" or name it openai:{name} for OpenAI or local:{name} for Hugging Face"
        )
    return EndpointBackend(name, options.base_url, options, DEFAULT_KEY_VARIABLE)


class EndpointBackend:
    local = False

    def __init__(self, model: str, url: str, options: BackendOptions, key_variable: str) -> None:
        """`key_variable` is where errors tell the user to look for the key."""
        if not (parts := _URL.fullmatch(url)) or int(parts["port"] or 0) > _MAX_PORT:
            raise CommitwrightError("the endpoint's URL should look like http://localhost:11434/v1")
        self._key, self._key_variable = (options.api_key or "").strip(), key_variable
        if options.api_key and not re.fullmatch(r"[!-~]+", self._key):
            raise CommitwrightError(f"{key_variable} holds a space or a character that no key has")
        self._model, self._url, self._exact = model, url, options.exact
        self._connect = transport.through_sdk if options.long_running else transport.direct
        address = urlsplit(url)
        self.address = f"{address.scheme}://{transport.host_of(url)}{address.path.rstrip('/')}"
        self.identity = f"{model} at {self.address}"
        self._retrier = Retrier(self.identity, options.deadline)

        provider = next((provider for provider in PROVIDERS.values() if provider.url == url), None)
        self.formats = ("chat",) if provider else formats_of(model)
        self._rejected = set(provider.unsupported_fields if provider else ())
        file_name = f"{fingerprint(self.identity)[:_FILE_NAME_CHARS]}.json"
        self._rejected_file = options.memory / file_name if options.memory else None
        if self._rejected_file:
            with suppress(OSError, ValueError):
                self._rejected.update(json.loads(self._rejected_file.read_bytes()))

    @cached_property
    def _send(self) -> transport.Transport:
        return self._connect(self._url, self._key or "none")

    def write(self, request: Request) -> Reply:
        """Extra samples are requested one after another, so that the server can reuse the prompt it has processed."""
        first = self._request(request)
        temperatures = request.others[:_MAX_EXTRA_SAMPLES] if self._uses_completions(request) else ()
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

    def probe(self) -> str:
        try:
            response = self._send(openai_api.MODELS_PATH, None, _PROBE_TIMEOUT_SECONDS)
            if not response.ok:
                cause = openai_api.usual_cause(response.status, self._key_variable)
                raise self._error(cause or f"HTTP {response.status}")
            listed = openai_api.parse_model_names(json.loads(response.text))
        except (OSError, *PARSE_ERRORS):
            raise self._error("no usable answer") from None
        known = {self._model, f"{self._model}:latest"} & listed
        return f"{self.identity} answers" + ("" if known else ", but does not list that model")

    def batch_body(self, request: Request) -> dict[str, Any]:
        """A batch cannot react to an error, so its token limit has one name: the newer, unless that was rejected."""
        without = self._rejected if self._rejected & TOKEN_LIMIT_FIELDS else {*self._rejected, "max_tokens"}
        body = openai_api.chat_body(self._model, request, without)
        if self._exact and (missing := sampling.missing_fields(request, body)):
            cause = f"{self.identity} has rejected `{missing[0]}` before, as {self._rejected_file} notes"
            raise sampling.dropped_setting_error(cause, missing[0])
        return body

    def _uses_completions(self, request: Request) -> bool:
        """A server with no route for completions gets their prompts as chats."""
        return request.rendering == "completion" and _COMPLETIONS_FIELD not in self._rejected

    def _omitted_fields(self) -> set[str]:
        """An exact back end tries a rejected setting again, since the server may have changed.

        It omits one name of the token limit, but never both.
        """
        if not self._exact:
            return self._rejected
        limits = TOKEN_LIMIT_FIELDS if self._rejected >= TOKEN_LIMIT_FIELDS else ()
        return self._rejected.difference(RANDOMNESS_FIELDS, limits)

    def _request(self, request: Request) -> Reply:
        # `_send` is evaluated first, so that importing the SDK does not count against the deadline.
        return self._retrier.call(partial(self._attempt, self._send, request), kind=request.max_tokens)

    def _attempt(self, send: transport.Transport, request: Request, timeout: float) -> Reply | None:
        """None means that the server rejected a field, which the next attempt will omit."""
        if self._uses_completions(request):
            path, make_body = openai_api.COMPLETIONS_PATH, openai_api.completion_body
        else:
            path, make_body = openai_api.CHAT_PATH, openai_api.chat_body
        body = make_body(self._model, request, self._omitted_fields())
        try:
            response = send(path, body, timeout)
        except TimeoutError:
            raise AttemptTimeout("no answer in time") from None
        except transport.Unreachable:
            raise RetryableError("cannot connect", max_attempts=_MAX_ATTEMPTS_TO_CONNECT) from None
        except OSError:
            raise RetryableError("the connection dropped") from None
        if not response.ok:
            self._reject(self._field_to_omit(response, set(body), request))
            return None
        if accepted := self._rejected.intersection(body) - TOKEN_LIMIT_FIELDS:
            self._rejected -= accepted
            self._save_rejected()
        try:
            return replace(openai_api.parse_reply(json.loads(response.text)), sent=sampling.settings_in(body))
        except PARSE_ERRORS:
            raise RetryableError("the answer is not a chat completion") from None

    def _field_to_omit(self, response: transport.Response, sent: set[str], request: Request) -> str:
        """The field without which the request may succeed. Raises the response's error if there is none."""
        error = openai_api.parse_error(response.status, response.text)
        if error.is_out_of_quota:
            raise self._error("the quota is exhausted (HTTP 429, insufficient_quota)")
        if error.is_context_overflow:
            raise PromptTooLong(f"{self.identity}: the prompt does not fit the model's context")
        if error.is_unknown_route and _COMPLETIONS_FIELD in sent:
            return _COMPLETIONS_FIELD
        if error.is_transient:
            raise RetryableError(f"HTTP {error.status}", response.retry_after_seconds)
        if error.status in openai_api.INVALID_REQUEST_STATUSES:
            for name in filter(sent.__contains__, error.rejected_fields(unquoted=self._exact)):
                is_only_limit = name in TOKEN_LIMIT_FIELDS and not sent >= TOKEN_LIMIT_FIELDS
                if self._exact and (is_only_limit or name in RANDOMNESS_FIELDS):
                    if not is_only_limit:
                        self._reject(name)  # so that no batch is exported in vain
                    cause = f"{self.identity} rejects `{name}` (HTTP {error.status})"
                    raise sampling.dropped_setting_error(cause, name, request)
                if not is_only_limit:
                    return name
        raise self._error(error.describe(self._key_variable))

    def _reject(self, field: str) -> None:
        self._rejected.add(field)
        self._save_rejected()

    def _save_rejected(self) -> None:
        if self._rejected_file:
            with suppress(OSError):
                self._rejected_file.parent.mkdir(parents=True, exist_ok=True)
                self._rejected_file.write_text(json.dumps(sorted(self._rejected)))

    def _error(self, cause: str) -> CommitwrightError:
        return CommitwrightError(f"{self.identity}: {cause}")
