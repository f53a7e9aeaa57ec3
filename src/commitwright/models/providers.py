"""The providers with an OpenAI-compatible API, by the prefix that selects them. This module is only data."""

from typing import NamedTuple

DEFAULT_KEY_VARIABLE = "OPENAI_API_KEY"


class Reasoning(NamedTuple):
    """What certain models need for a first request to succeed. A server's rejection still corrects a wrong guess."""

    models: str
    """A regular expression that is searched for in the model's name."""
    effort: str | None = None
    """None where a model may reject `reasoning_effort`, or would only start to reason because of it."""
    takes_temperature: bool = True
    needs_room: bool = True
    """Whether the token limit has to cover reasoning too."""


class Provider(NamedTuple):
    title: str
    url: str
    """Empty if each user has another."""
    key_variable: str
    token_limits: tuple[str, ...] = ("max_tokens",)
    """The names under which it is sent the token limit."""
    reasoning: tuple[Reasoning, ...] = ()
    """The first that matches a model applies."""
    family: str = ""
    """A regular expression for the names of its own models, by which they are recognised behind a gateway."""
    takes_store: bool = False
    hosted: bool = True
    """False for a server that users run themselves. It needs no key, and its context may be small."""
    url_variable: str = ""
    """The variable in which its other clients look for the URL."""
    how_to_start: str = ""


_NEW_LIMIT = ("max_completion_tokens",)
_OPENAI_REASONERS = r"(^|[:/])(o\d|gpt-[5-9])"
_GEMINI_REASONERS = r"gemini-(?!1\.|2\.0)"
_OPENAI = (
    Reasoning(r"chat|search|o1-mini|o1-preview", takes_temperature=False),
    Reasoning(_OPENAI_REASONERS, "low", takes_temperature=False),
    Reasoning(r"^(?!(ft:)?gpt-[34])", takes_temperature=False),  # such as a deployment, whose name tells nothing
)
_GPT_OSS = Reasoning("gpt-oss", "low")
_ALWAYS_REASONS = Reasoning(r"\br1\b|qwq|think|reason|magistral")
_OPEN_WEIGHTS = (_GPT_OSS, _ALWAYS_REASONS, Reasoning(r"qwen3(?!.*(coder|instruct))"))

PROVIDERS = {
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        DEFAULT_KEY_VARIABLE,
        _NEW_LIMIT,
        _OPENAI,
        family=r"o\d|gpt-[5-9]",
        takes_store=True,
    ),
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "ANTHROPIC_API_KEY",
        reasoning=(Reasoning("", takes_temperature=False),),
        family="claude-",
    ),
    "gemini": Provider(
        "Google Gemini",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        reasoning=(Reasoning(_GEMINI_REASONERS, "low", takes_temperature=False), Reasoning("")),
        family="(models/)?gemini-",
    ),
    "azure": Provider(
        "Azure OpenAI",
        "",
        "AZURE_OPENAI_API_KEY",
        _NEW_LIMIT,
        _OPENAI,
        takes_store=True,
        url_variable="AZURE_OPENAI_ENDPOINT",
    ),
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "OPENROUTER_API_KEY",
        reasoning=(
            Reasoning(f"{_OPENAI_REASONERS}|{_GEMINI_REASONERS}", "low", takes_temperature=False),
            _GPT_OSS,
            Reasoning(""),
        ),
    ),
    "groq": Provider(
        "Groq",
        "https://api.groq.com/openai/v1",
        "GROQ_API_KEY",
        _NEW_LIMIT,
        # The token limit counts against the tokens per minute, so only models that need room get it.
        (_GPT_OSS, Reasoning("qwen3", "none", needs_room=False), _ALWAYS_REASONS, Reasoning("^(?!.*llama)")),
    ),
    "deepseek": Provider(
        "DeepSeek",
        "https://api.deepseek.com/v1",
        "DEEPSEEK_API_KEY",
        reasoning=(Reasoning("^(?!deepseek-chat)", "low"),),
    ),
    "mistral": Provider("Mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY", reasoning=(Reasoning(""),)),
    "ollama": Provider(
        "Ollama",
        "http://127.0.0.1:11434/v1",
        "OLLAMA_API_KEY",
        reasoning=(_GPT_OSS, _ALWAYS_REASONS, Reasoning("", "none", needs_room=False)),
        hosted=False,
        url_variable="OLLAMA_HOST",
        how_to_start="ollama serve",
    ),
    "lmstudio": Provider(
        "LM Studio",
        "http://127.0.0.1:1234/v1",
        "LM_API_TOKEN",
        reasoning=_OPEN_WEIGHTS,
        hosted=False,
        url_variable="LM_STUDIO_API_BASE",
        how_to_start="lms server start",
    ),
    "llamacpp": Provider(
        "llama.cpp",
        "http://127.0.0.1:8080/v1",
        "LLAMA_API_KEY",
        reasoning=_OPEN_WEIGHTS,
        hosted=False,
        how_to_start="llama-server -m MODEL.gguf",
    ),
    # Servers know the token limit under one of two names, so an unknown one is sent both.
    "server": Provider(
        "An OpenAI-compatible server",
        "",
        "COMMITWRIGHT_SERVER_KEY",
        ("max_tokens", *_NEW_LIMIT),
        _OPEN_WEIGHTS,
        takes_store=True,
        hosted=False,
    ),
}
UNKNOWN_SERVER = PROVIDERS["server"]
