"""One HTTP exchange with an endpoint, with no retry and no judgement of the answer."""

import os
import ssl
from typing import Any, Protocol

import httpx2


class Transport(Protocol):
    def __call__(self, path: str, body: dict[str, Any] | None, timeout: float) -> httpx2.Response:
        """A GET where there is no body. Raises `httpx2.HTTPError` if no answer comes."""


def through_sdk(base_url: str, key: str) -> Transport:
    import openai

    client = openai.OpenAI(base_url=base_url, api_key=key, max_retries=0)

    def send(path: str, body: dict[str, Any] | None, timeout: float) -> httpx2.Response:
        try:
            if body is None:
                return client.get(path, cast_to=httpx2.Response, options={"timeout": timeout})
            return client.post(path, body=body, cast_to=httpx2.Response, options={"timeout": timeout})
        except openai.APIStatusError as error:
            return error.response
        except openai.APIConnectionError as error:
            raise error.__cause__ if isinstance(error.__cause__, httpx2.HTTPError) else httpx2.HTTPError("") from None

    return send


def direct(base_url: str, key: str) -> Transport:
    """The SDK's own HTTP client without the SDK, whose import alone takes twice as long as a whole suggestion."""
    scope = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    headers = {header: os.environ[name] for header, name in scope.items() if os.environ.get(name)}
    # Plain HTTP needs no certificates, which are slow to load. A context without any would refuse every TLS server.
    trusted = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if base_url.startswith("http://") else True
    client = httpx2.Client(base_url=base_url, headers={"Authorization": f"Bearer {key}", **headers}, verify=trusted)
    return lambda path, body, timeout: client.request("POST" if body else "GET", path, json=body, timeout=timeout)
