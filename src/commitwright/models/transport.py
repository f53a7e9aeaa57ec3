"""One HTTP exchange with an endpoint, with no retry and no reading of the response's body."""

import json
import ssl
import time
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from http.client import HTTPException
from ipaddress import ip_address
from typing import Any, NamedTuple, Protocol
from urllib import request
from urllib.error import URLError
from urllib.parse import parse_qsl, quote, unquote, urlsplit


class Response(NamedTuple):
    status: int
    text: str
    retry_after: str
    location: str

    @property
    def ok(self) -> bool:
        return self.status < HTTPStatus.MULTIPLE_CHOICES

    @property
    def retry_after_seconds(self) -> float | None:
        """The Retry-After header holds either seconds or a date."""
        with suppress(ValueError):
            return max(0.0, float(self.retry_after))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(self.retry_after).timestamp() - time.time())
        return None


class Transport(Protocol):
    def __call__(self, path: str, body: dict[str, Any] | None, timeout: float) -> Response:
        """Sends a POST, or a GET if there is no body. Raises `TimeoutError`, `Unreachable` or another `OSError`."""


class Unreachable(OSError):
    pass


def through_sdk(base_url: str, key: str, headers: Mapping[str, str]) -> Transport:
    import httpx2
    import openai

    unproxied = {f"all://{_host_of(base_url)}": None} if is_this_machine(base_url) else {}
    http_client = openai.DefaultHttpxClient(mounts=unproxied, follow_redirects=False)
    base, _, query = base_url.partition("?")
    client = openai.OpenAI(
        base_url=base,
        default_query=dict(parse_qsl(query)),
        default_headers=headers,
        api_key=key,
        max_retries=0,
        http_client=http_client,
    )

    def send(path: str, body: dict[str, Any] | None, timeout: float) -> Response:
        try:
            if body is None:
                response = client.get(path, cast_to=httpx2.Response, options={"timeout": timeout})
            else:
                response = client.post(path, body=body, cast_to=httpx2.Response, options={"timeout": timeout})
        except openai.APIStatusError as error:
            response = error.response
        except openai.APITimeoutError:
            raise TimeoutError from None
        except openai.APIConnectionError as error:
            raise (Unreachable if isinstance(error.__cause__, httpx2.ConnectError) else ConnectionError) from None
        return _response(response.status_code, response.text, response.headers)

    return send


def direct(base_url: str, key: str, headers: Mapping[str, str]) -> Transport:
    """Uses urllib. It is for the command, which would spend more time importing the SDK than on all its other work."""
    base, all_headers = urlsplit(base_url), {**_usual_headers(base_url, key), **headers}
    proxies = {} if is_this_machine(base_url) else request.getproxies()
    proxy = proxies.get(base.scheme) or proxies.get("all")
    opener = request.OpenerDirector()  # it has no handler for errors or redirects, so each response is returned as is
    opener.add_handler(request.ProxyHandler({base.scheme: proxy} if proxy else {}))
    opener.add_handler(request.HTTPHandler())
    if proxy or base.scheme == "https":
        import truststore

        opener.add_handler(request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
    opener.add_handler(request.UnknownHandler())

    def send(path: str, body: dict[str, Any] | None, timeout: float) -> Response:
        url = base._replace(netloc=_host_of(base_url), path=quote(base.path.rstrip("/"), "/%:@") + path).geturl()
        data = json.dumps(body).encode() if body else None
        try:
            with opener.open(request.Request(url, data, all_headers), timeout=timeout) as response:
                text = response.read().decode("utf-8-sig", errors="replace")
                return _response(response.status, text, response.headers)
        except URLError as error:
            raise (TimeoutError if isinstance(error.reason, TimeoutError) else Unreachable) from None
        except (HTTPException, UnicodeError):
            raise ConnectionError from None

    return send


def _host_of(url: str) -> str:
    """The host with its port, and without a user or password."""
    return urlsplit(url).netloc.rpartition("@")[2]


def _response(status: int, text: str, headers: Any) -> Response:
    return Response(status, text, headers.get("retry-after", ""), headers.get("location", ""))


def _usual_headers(base_url: str, key: str) -> dict[str, str]:
    headers = {"Content-Type": "application/json", "User-Agent": "commitwright"}
    if login := unquote(urlsplit(base_url).netloc.rpartition("@")[0]):
        return headers | {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
    return headers | ({"Authorization": f"Bearer {key}"} if key else {})


def is_this_machine(url: str) -> bool:
    """A proxy must not get the requests for such a server, or the diffs would leave the machine."""
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.rpartition(".")[2] == "localhost"
