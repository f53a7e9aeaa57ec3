"""Removes credentials from text. Every rule keeps the number of lines, so a redacted patch still parses."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from commitwright.folders import user_cache

MARK = "[REDACTED]"

_KEY_BLOCK = re.compile(r"(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----)(.*?)(?=-----END|\n@@|\Z)", re.DOTALL)
_NAMES = r"secret|passw(?:or)?d|passphrase|pwd|_pass|token|credentials?|_auth|(?:api|access|private|account)[_-]?key"
_NAME_HINTS = ("secret", "pass", "pwd", "token", "credential", "_auth", "key")
_ASSIGNMENT = re.compile(
    rf"""(?P<name>(?:{_NAMES})(?:[_-]?(?:key|base|value|\d{{1,3}})){{0,2}}["'\]]{{0,2}}"""
    r"""(?:: ?(?:str|string))?[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40})"""
    r"""(?:[bru]?(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote)).){4,400})(?P=quote)"""
    r"""|(?P<bare>[^\s"'`(){}\[\]<>,;$=][^\s"'`,;]{3,400}))""",
    re.IGNORECASE,
)
_URL_PASSWORD = re.compile(r"(://[^\s/:@\"']{0,100}:)[^\s/\"']{1,200}(?=@)")
_AUTHORIZATION = re.compile(r"\b(Bearer |Basic )(?=[A-Za-z]{0,60}[0-9=_-])[\w.~+/=-]{10,}")
_LONG_WORD = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+/-]{19,}=*")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_HEX = re.compile(r"[0-9a-fA-F]{32,}")
# Formats that are newer than the rules of detect-secrets.
_PREFIXED = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-(?:proj-|ant-|or-|svcacct-|\w{20})|[sr]k_(?:test|live)_|github_pat_|AIza|xox[a-z]-"
    r"|(?:hf|npm|gsk|gh[pousr])_[A-Za-z0-9]{20})[\w-]*"
)
_UNWORDLIKE = re.compile(r"[a-z]{20}|[A-Z0-9]{16}|\d{8}|[0-9a-f]{16}|^gl[a-z]{2,4}-")
_TOKEN_TAIL = r"[\w+/=-]*"


def redact(text: str, *, settings: bool = False) -> str:
    """In a `settings` file an unquoted word after `password:` is a value; elsewhere it is usually a variable."""
    if "PRIVATE KEY" in text:
        text = _KEY_BLOCK.sub(_blank_key, text)
    lowered = text.lower()
    if any(hint in lowered for hint in _NAME_HINTS):
        text = _ASSIGNMENT.sub(lambda found: _blank_value(found, settings), text)
    if "://" in text:
        text = _URL_PASSWORD.sub(rf"\1{MARK}", text)
    if "Bearer " in text or "Basic " in text:
        text = _AUTHORIZATION.sub(rf"\1{MARK}", text)
    odd = {word for word in _LONG_WORD.findall(text) if _is_odd(word)}
    if odd:
        text = "\n".join(
            _blank_tokens(line) if odd.intersection(_LONG_WORD.findall(line)) else line for line in text.split("\n")
        )
    return text


def _blank_key(found: re.Match[str]) -> str:
    first, *rest = found[2].split("\n")
    return found[1] + (MARK if first else "") + "".join(f"\n{line[:1]}{MARK}" for line in rest)


def _blank_value(found: re.Match[str], settings: bool) -> str:
    if quote := found["quote"]:
        return found[0] if found["quoted"].startswith(("${", "{{")) else f"{found['name']}{quote}{MARK}{quote}"
    value = found["bare"]
    shell_style = found["name"].isupper() and found["name"].endswith("=")
    literal = re.search(r"\d", value) and not re.search(r"[(\[]", value)
    plain = value.lower() in ("true", "false", "null", "none", "read", "write")
    return found["name"] + MARK if (settings or shell_style or literal) and not plain else found[0]


def _is_odd(word: str) -> bool:
    """Whether a long word is anything but a run of ordinary words, as identifiers and paths are."""
    return bool(_UNWORDLIKE.search(word) or _PREFIXED.search(word)) or any(map(_is_random, {word, *word.split("/")}))


def _is_random(word: str) -> bool:
    """Random text switches between capitals, small letters and digits far more often than names do."""
    pieces = _PIECE.findall(word)
    size = sum(map(len, pieces))
    if size < 20 or max(map(len, re.split(r"[_+/-]", word))) < 10:
        return False
    capitals, small = sum(map(str.isupper, word)), sum(map(str.islower, word))
    evenly_mixed = 3 * min(capitals, small) > max(capitals, small) and 3 * capitals > small + size // 8
    return size / len(pieces) < (3.8 if evenly_mixed else 2.8)


def _blank_tokens(line: str) -> str:
    # The first character may be the sign of a patch line, which has to stay.
    sign, text = (line[0], line[1:]) if line[0] in "+-" else ("", line)
    for rule in _provider_rules():
        text = rule.sub(MARK, text)
    return sign + _LONG_WORD.sub(_blank_word, text)


def _blank_word(found: re.Match[str]) -> str:
    word = _HEX.sub(MARK, _PREFIXED.sub(MARK, found[0]))
    if MARK not in word and _is_random(word):
        return MARK
    return "/".join(MARK if _is_random(part.replace(MARK, "")) else part for part in word.split("/"))


@cache
def _provider_rules() -> list[re.Pattern[str]]:
    """The token formats that detect-secrets knows. Importing it takes longer than a draft, so they are cached."""
    import json
    from importlib.util import find_spec

    spec = find_spec("detect_secrets")
    assert spec and spec.origin
    path = user_cache() / f"secret-rules-{Path(spec.origin).stat().st_mtime_ns}.json"
    with suppress(OSError, ValueError, TypeError, re.error):
        return _compiled(json.loads(path.read_bytes()))
    rules = _library_rules()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(rules))
    return _compiled(rules)


def _compiled(rules: list[tuple[str, int]]) -> list[re.Pattern[str]]:
    return [re.compile(f"(?:{pattern}){_TOKEN_TAIL}", flags) for pattern, flags in rules]


def _library_rules() -> list[tuple[str, int]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    # These two match text that is no secret: addresses, and the heading of a key block.
    skipped = ("IPPublicDetector", "PrivateKeyDetector")
    detectors: list[type] = list(get_mapping_from_secret_type_to_class().values())
    return [
        (rule.pattern, rule.flags)
        for detector in sorted(detectors, key=lambda detector: detector.__name__)
        if detector.__name__ not in skipped and isinstance(rules := getattr(detector, "denylist", None), list | tuple)
        for rule in rules
    ]
