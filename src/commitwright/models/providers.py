"""Hosted providers with an OpenAI-compatible API, by the prefix that selects them."""

from typing import NamedTuple

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"


class Provider(NamedTuple):
    url: str
    key_variable: str
    """The environment variable that holds its API key."""
    unsupported_fields: tuple[str, ...] = ()
    """Request fields that are left out from the start, rather than after a rejection."""


PROVIDERS = {
    "openai": Provider("https://api.openai.com/v1", DEFAULT_KEY_VARIABLE, ("max_tokens",)),
}
