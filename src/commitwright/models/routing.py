"""Which server a model's name leads to. Nothing here reads a key or sends a request."""

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from commitwright.errors import CommitwrightError
from commitwright.models import reads_as_ollama_name, split_name
from commitwright.models.providers import PROVIDERS, UNKNOWN_SERVER, Provider
from commitwright.patterns import lazy_regex

_HEADERS_VARIABLE = "COMMITWRIGHT_HEADERS"
_OLLAMA_PORT = 11434
_MAX_PORT = 65_535
_URL = lazy_regex(r"https?://(?:[^/\s]*@)?(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::(?P<port>\d{1,5}))?(?:[/?]\S*)?")
_AZURE_HOSTS = (".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com")
_OTHER_NAMES = {"claude": "anthropic", "google": "gemini", "azureopenai": "azure"}


class Route(NamedTuple):
    prefix: str
    """Empty for a model at the `base_url`."""
    model: str
    """The name that the server is sent."""
    url: str
    """Empty if none is set."""

    @property
    def provider(self) -> Provider:
        return PROVIDERS[self.prefix] if self.prefix else _provider_at(self.url)

    @property
    def address(self) -> str:
        return address_of(self.url)


def route(model: str, base_url: str | None, urls: Mapping[str, str]) -> Route:
    """`urls` has the providers that the user has set up.

    The server at a `base_url` may have a model called `mistral:mine` or `anthropic:claude`. So that such a name does
    not leave that server, the prefix of a hosted provider counts only once the provider has been set up.
    """
    if unknown := urls.keys() - PROVIDERS.keys():
        raise CommitwrightError(f"providers: {min(unknown)!r} is none of {', '.join(PROVIDERS)}")
    prefix, name = split_name(model)
    if prefix in PROVIDERS:
        is_set_up = prefix in urls or os.environ.get(own_url_variable(prefix))
        is_on_this_machine = PROVIDERS[prefix].url and not PROVIDERS[prefix].hosted
        if not base_url or is_set_up or is_on_this_machine or prefix == "openai":
            return Route(prefix, name, url_of(prefix, urls))
    return Route("", model, base_url or "")


def own_url_variable(prefix: str) -> str:
    return f"COMMITWRIGHT_{prefix.upper()}_URL"


def url_of(prefix: str, urls: Mapping[str, str]) -> str:
    provider = PROVIDERS[prefix]
    given = os.environ.get(own_url_variable(prefix)) or os.environ.get(provider.url_variable) or urls.get(prefix)
    return completed_url(prefix, given) if given else provider.url


def completed_url(prefix: str, given: str) -> str:
    """Providers' own variables hold a host alone, and Ollama's may lack the scheme, the host or the port."""
    given = given.strip()
    if prefix == "ollama" and "://" not in given:
        host, slash, path = given.partition("/")
        host = f"[{host}]" if host.count(":") > 1 and "[" not in host else re.sub("^:", "127.0.0.1:", host)
        port = "" if re.search(r":\d+$", host) else f":{_OLLAMA_PORT}"
        given = f"http://{host}{port}{slash}{path}"
    parts = urlsplit(checked_url(given))
    usual_path = "/openai/v1" if prefix == "azure" else urlsplit(PROVIDERS[prefix].url).path or "/v1"
    return parts._replace(path=parts.path.rstrip("/") or usual_path).geturl()


def checked_url(url: str) -> str:
    with suppress(ValueError):
        if (parts := _URL.fullmatch(url)) and int(parts["port"] or 0) <= _MAX_PORT and urlsplit(url).hostname:
            return url
    raise CommitwrightError("the endpoint's URL should look like http://localhost:11434/v1")


def address_of(url: str) -> str:
    """The URL without a login or a query, either of which may be a secret."""
    parts = urlsplit(checked_url(url))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def headers_for(url: str, by_url: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """Those that are set for this URL, or for a part of it that ends at a slash."""
    headers: dict[str, str] = {}
    try:
        for table in (by_url, json.loads(os.environ.get(_HEADERS_VARIABLE) or "{}")):
            for start in sorted(table.keys(), key=len):
                headers |= table[start] if f"{address_of(url)}/".startswith(f"{address_of(start)}/") else {}
    except (ValueError, TypeError, AttributeError):
        example = '{"https://example.com/v1": {"X-Team": "tools"}}'
        raise CommitwrightError(f"{_HEADERS_VARIABLE} should be JSON, like {example}") from None
    for name, value in headers.items():
        if not (re.fullmatch("[A-Za-z0-9_-]+", name) and isinstance(value, str) and re.fullmatch("[ -~]*", value)):
            raise CommitwrightError(
                f"the headers for {address_of(url)} should be plain names, each with a line of ASCII"
            )
    return {name.title(): value.strip() for name, value in headers.items()}


def no_url_error(found: Route) -> CommitwrightError:
    if found.prefix:
        variable = found.provider.url_variable or own_url_variable(found.prefix)
        remedy = f"set {variable}, or run `commitwright setup --provider {found.prefix}`"
        return CommitwrightError(f"the model '{found.prefix}:{found.model}' has no URL, so nothing was sent: {remedy}")
    return CommitwrightError(
        f"the model '{found.model}' has no endpoint, so nothing was sent: {advice_on_prefix(found.model)},"
        " set OPENAI_BASE_URL for your own server, or run `commitwright setup`"
    )


def advice_on_prefix(model: str) -> str:
    meant = _likely_name(model)
    return f"name it {meant}" if meant else f"start its name with one of {':, '.join([*PROVIDERS, 'local'])}:"


def _likely_name(model: str) -> str | None:
    from difflib import get_close_matches

    if reads_as_ollama_name(model):
        return f"ollama:{model}"
    first, *rest = re.split("[:/]", model, maxsplit=1)
    word = re.sub("[^a-z]", "", first.lower())
    if rest and (close := get_close_matches(_OTHER_NAMES.get(word, word), [*PROVIDERS, "local", "command"], 1, 0.8)):
        return f"{close[0]}:{rest[0]}"
    if re.match(r"gpt-\d", model):
        return f"openai:{model}"
    return next((f"{prefix}:{model}" for prefix, row in PROVIDERS.items() if is_of_family(model, row)), None)


def is_of_family(model: str, provider: Provider) -> bool:
    return bool(provider.family and re.match(provider.family, model))


def _provider_at(url: str) -> Provider:
    if not _URL.fullmatch(url):
        return UNKNOWN_SERVER
    host = urlsplit(address_of(url)).netloc.lower()
    if host.endswith(f":{_OLLAMA_PORT}"):
        return PROVIDERS["ollama"]
    if host.endswith(_AZURE_HOSTS):
        return PROVIDERS["azure"]
    return next((row for row in PROVIDERS.values() if row.hosted and urlsplit(row.url).netloc == host), UNKNOWN_SERVER)
