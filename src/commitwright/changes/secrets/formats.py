"""Secrets that their own form gives away: private keys, providers' tokens, logins in URLs, and random words."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from commitwright.changes.secrets.names import Secrecy
from commitwright.changes.secrets.values import PIECE, Span, secret_parts
from commitwright.folders import user_cache
from commitwright.patterns import lazy_regex

_KEY_HEADING = r"-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_BETWEEN_KEY_LINES = r"""(?:\\[rn]|[\s"'+,.#*\\]|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*+"""
_KEY_LINE = rf"{_BETWEEN_KEY_LINES}([A-Za-z0-9+/=]{{16,}}|[A-Za-z0-9+/=]++(?={_BETWEEN_KEY_LINES}(?:-----END|=)))"
# For each pattern, texts of which one is in all that it matches. Its group is a password.
_LOGINS = {
    # A password may hold a slash or an @, but `host:80/@scope` has a port and a path.
    r"""://[^\s/:@"']{0,100}:(?!\d{1,5}[/?]|\$\{[^{}]*\}/)([^\s"'`]{1,200})@(?=[\w\[$({/])""": ("://",),
    r"""\w:([^\s:"']{1,200})@(?:tcp|unix)\(""": ("@tcp(", "@unix("),
    r"""\bjdbc:oracle:\w+:\w+/([^\s"'@]{1,200})@""": ("jdbc:oracle",),
    # What is piped into a command that reads a password.
    r"""\b(?:echo|printf)(?: -n)? ["']?(?:\w+:)?([^\s"'|]{1,200})["']? ?\|[^|\n]{0,200}(?:passw|sudo -S)""": (
        "passw",
        "sudo -S",
    ),
    r"""\bcurl\b.{0,300}? (?:-u ?|--user[ =])["']?[^\s:]{0,100}:([^\s"']+)""": ("curl",),
    r"""\b(?:mysql\w*|mariadb)\b.{0,300}? -p["']?([^\s"']+)""": ("mysql", "mariadb"),
    r"""\b(?:sshpass|login|mongo\w*|sqlcmd)(?: [^\s|&;]+){0,8}? -[pP] +["']?([^\s"']+)""": (" -p ", " -P "),
    r"""\bhtpasswd -\w*b\w*(?: \S+){1,2} ["']?([^\s"']+)""": ("htpasswd",),
    r"""\bredis-cli\b.{0,300}? -a +["']?([^\s"']+)""": ("redis-cli",),
    r"\b(?:Bearer|Basic) (?![a-z_]+=)(?=[A-Za-z]{0,60}[0-9=_])([\w.~+/=-]{10,})": ("Bearer ", "Basic "),
}
_LONG_WORD = lazy_regex(r"[A-Za-z0-9][A-Za-z0-9_+/-]{19,}=*")
_CAMEL_WORD = lazy_regex(r"[A-Z]?(?=[a-z]{0,3}[aeiouy])[a-z]{2,}|[AEIOU][a-z]+")
_HEX = lazy_regex(r"[0-9a-fA-F]{32,}")
# A commit's id is public where it pins a dependency.
_COMMIT_ID_CHARS = 40
_PINS_COMMIT = lazy_regex(
    r"""(?: [\w.-]/[\w./-]+[@\#]  # actions/checkout@, or a repository's address
          | \b(?i:rev|ref|revision|commit|git_tag)["']?[ ]?[:= ][ ]?["']?
    )$""",
    re.X,
)
# Formats that are newer than the rules of detect-secrets.
_PREFIXED = lazy_regex(
    r"(?<![A-Za-z0-9])(?:sk-(?:proj-|ant-|or-|svcacct-|\w{20})|[sr]k_(?:test|live)_|github_pat_|AIza|xox[a-z]-"
    r"|(?:hf|npm|gsk|gh[pousr])_[A-Za-z0-9]{20})[\w-]*"
)
_UNWORDLIKE = lazy_regex(r"[a-z]{20}|[A-Z0-9]{16}|\d{8}|[0-9a-f]{16}|^gl[a-z]{2,4}-")
_TOKEN_TAIL = r"[\w+/=-]*"


def credentials(text: str) -> Iterator[Span]:
    for heading in re.finditer(_KEY_HEADING, text) if "PRIVATE KEY" in text else ():
        end = heading.end()
        while line := re.compile(_KEY_LINE).match(text, end):
            yield line.span(1)
            end = line.end()
    for pattern, signs in _LOGINS.items():
        for login in re.finditer(pattern, text) if any(sign in text for sign in signs) else ():
            yield from secret_parts(text, login.span(1), "", Secrecy.ANY)
    done = 0
    for word in _LONG_WORD.finditer(text):
        if word.start() >= done and _is_odd(word[0]):
            start, done = text.rfind("\n", 0, word.start()) + 1, text.find("\n", word.end()) % (len(text) + 1)
            yield from (
                token.span() for rule in (_PREFIXED, *_provider_rules()) for token in rule.finditer(text, start, done)
            )


def random_words(text: str) -> Iterator[Span]:
    """Keys of no known format look like this, and so do hashes."""
    for word in _LONG_WORD.finditer(text):
        if hashes := [found.span() for found in _HEX.finditer(text, *word.span())]:
            yield from (span for span in hashes if not _is_pinned_commit(text, *span))
        elif re.match(r"\d+-(?:0\.)?\d{14}-|\d{14}-", word[0]):
            continue  # the end of a Go module's version
        elif _is_random(word[0]):
            yield word.span()
        elif "/" in word[0]:
            yield from (part.span() for part in re.compile("[^/]+").finditer(text, *word.span()) if _is_random(part[0]))


def _is_pinned_commit(text: str, start: int, end: int) -> bool:
    return end - start == _COMMIT_ID_CHARS and bool(_PINS_COMMIT.search(text, max(0, start - 100), start))


def _is_odd(word: str) -> bool:
    """Whether a long word is anything but a run of ordinary words, as identifiers and paths are."""
    return bool(_UNWORDLIKE.search(word) or _PREFIXED.search(word)) or any(map(_is_random, {word, *word.split("/")}))


@lru_cache(maxsize=4096)
def _is_random(word: str) -> bool:
    """Random text switches between capitals, small letters and digits far more often than names do."""
    pieces = PIECE.findall(word)
    size = sum(map(len, pieces))
    if size < 20 or max(map(len, re.split(r"[_+/-]", word))) < 10:
        return False
    if sum(map(len, _CAMEL_WORD.findall(word))) > 0.7 * size and not re.search(r"\d", word):
        return False
    capitals, small = sum(map(str.isupper, word)), sum(map(str.islower, word))
    evenly_mixed = 3 * min(capitals, small) > max(capitals, small) and 3 * capitals > small + size // 8
    return size / len(pieces) < (3.8 if evenly_mixed else 2.8)


@cache
def _provider_rules() -> list[re.Pattern[str]]:
    """The token formats that detect-secrets knows. Importing it takes longer than a draft, so they are cached."""
    import json
    from importlib.util import find_spec

    spec = find_spec("detect_secrets")
    assert spec and spec.origin
    path = user_cache() / f"token-formats-{Path(spec.origin).stat().st_mtime_ns}.json"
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

    # These match text that is no secret: addresses, a key block's heading, and what stands around a URL's login.
    skipped = ("IPPublicDetector", "PrivateKeyDetector", "BasicAuthDetector")
    detectors: list[type] = list(get_mapping_from_secret_type_to_class().values())
    return [
        (rule.pattern, rule.flags)
        for detector in sorted(detectors, key=lambda detector: detector.__name__)
        if detector.__name__ not in skipped and isinstance(rules := getattr(detector, "denylist", None), list | tuple)
        for rule in rules
    ]
