"""Whether a literal can be a secret, as opposed to a version, a number, a reference or a label."""

import re
from collections.abc import Iterator

from commitwright.changes.secrets.names import Secrecy, is_qualified, secrecy_of, words_of
from commitwright.patterns import lazy_regex

Span = tuple[int, int]

PIECE = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")

_SCHEME = lazy_regex(r"(?:bearer|basic|token|bot|digest|apikey|api-key|key|oauth|ssws)(?: +|$)", re.I)
_KEYWORDS = frozenset(
    """true false yes no on off null nil none undefined nan empty required optional default auto inherit read write
    include omit same-origin str string text int integer number bool boolean bytes any object unknown void latest next
    utf8 utf-8 ascii hex base64 base64url latin1 binary sha1 sha256 sha512 md5 enabled disabled always never
    utf-16 latin-1 iso-8859-1 bearer bcrypt hashed invalid missing expired""".split()  # noqa: SIM905
)
_ONE_VERSION = r"[\^~<>=! ]{0,4}v?\d{1,4}(?:\.[\dx*]{1,8}){1,3}(?:[-+.]?(?:[ab]|rc|dev|post|next|pre)[\w.]*+)?"
_VERSION = lazy_regex(
    rf"{_ONE_VERSION}(?:[ ,|-]{{1,4}}{_ONE_VERSION})*|[\^~<>=]+ ?\d+|(?:workspace|catalog|npm|file|link):\S*"
)
_NUMBER = lazy_regex(r"[-+]?\d[\d_]*(?:\.\d+)?(?:ms|[smhd])?")
_SHORTEST_PIN, _SHORTEST_NUMERIC_TOKEN, _SHORTEST_TOKEN, _SHORTEST_GENERATED = 4, 6, 3, 8
_TEMPLATE = r"\$?\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[$\#%]\{[^{}]*\}"
_PLACEHOLDER = lazy_regex(
    rf"""\[REDACTED(?::\d+)?\] | {_TEMPLATE}
    | \$\(.* | \$(?:[A-Z_][A-Z_\d]*|\d)(?!\w) | %[A-Za-z_][\w():.]*% | @[A-Z_]+@  # shells and build tools
    | \\\(\w.*?\) | \{{[\w.\[\]()'"!:]*\}} | %\(\w+\)s | %[sdvq](?!\w)            # format strings
    | <[\w /|.-]+> | \\[nrt] | ^:\w+$                                             # <your key>, an escape, a parameter
    """,
    re.X,
)
_FALLBACK = lazy_regex(r"\$\{[\w.-]+(?::[-=]?|=)(?![?+])(?P<value>[^${}]+)\}")
_TEMPLATES = lazy_regex(_TEMPLATE)
_STRING_IN_TEMPLATE = lazy_regex(
    r"""(?: \{ | <%=  # what a filter is applied to
          | \|\| | && | \?[?:]? | [ ]: | \b(?:or|else)\b | \b(?:default|d)\b[:(]?
          | \b(?i:fetch|get|getenv|env)\(["']\w+["'],
    )[ ]*(?P<quote>["'])(?P<value>[^"']+)(?P=quote)""",
    re.X,
)
_LOCATION = lazy_regex(
    r"""(?:\.{1,2}|~)/\S* | (?:/[a-z._-][\w.-]*){2,}/? | /[a-z_-]+ | [A-Z]:\\\S*  # a path
    | [\w./-]+\.(?:pem|key|crt|p12|jks|json|ya?ml|txt|[cm]?[jt]sx?|py|html?|vue|go|md)
    | [a-z][a-z+]*://\S* | (?:arn|vault|env|unix):\S+
    | (?:[a-z_]+\.){3,}[A-Z]\w+                                                   # a class
    """,
    re.X,
)
_VALIDATION_RULES = lazy_regex(r"(?:required|nullable|sometimes)(?:\|[\w:,]+)+")
_USER_AND_PASSWORD = lazy_regex(r"[A-Za-z][\w.-]*[:/](?P<password>[^\s:/]+)")
_ESCAPED_QUOTE = '\\"'


def secret_parts(text: str, span: Span, name: str, level: Secrecy) -> Iterator[Span]:
    """What to hide of the literal at `span`, which is given to `name`: all of it, the part that counts, or nothing."""
    value = text[span[0] : span[1]].strip()
    if value.startswith(_ESCAPED_QUOTE):
        value = value.removeprefix(_ESCAPED_QUOTE).removesuffix(_ESCAPED_QUOTE)
    start = text.find(value, span[0])
    if (scheme := _SCHEME.match(value)) and (" " in scheme[0] or "authorization" in name.lower()):
        start, value, level = start + scheme.end(), value[scheme.end() :], min(level, Secrecy.ONE_WORD)
    elif words_of(name)[-1:] == ["auth"] and (login := _USER_AND_PASSWORD.fullmatch(value)):
        start, value, level = start + login.start("password"), login["password"], Secrecy.ANY
    end = start + len(value)
    for fallback in _fallbacks(text, start, end):
        yield from secret_parts(text, fallback.span("value"), name, level)
    fixed = _PLACEHOLDER.sub("", value)
    if fixed != value and not _is_more_than_glue(fixed, level):
        level = min(level, Secrecy.GENERATED)
    if _is_secret(fixed, name, level):
        yield start, end


def _fallbacks(text: str, start: int, end: int) -> Iterator[re.Match[str]]:
    """The literals within placeholders: `${PASSWORD:-x}` and `{{ password | default('x') }}`."""
    yield from _FALLBACK.finditer(text, start, end)
    for template in _TEMPLATES.finditer(text, start, end):
        yield from _STRING_IN_TEMPLATE.finditer(text, *template.span())


def _is_more_than_glue(fixed: str, level: Secrecy) -> bool:
    """Whether the text around a value's placeholders may be a secret itself, and not a prefix such as `token-`."""
    return sum(map(str.isalnum, fixed)) >= _SHORTEST_PIN and (level == Secrecy.ANY or fixed.isalnum())


def looks_generated(value: str) -> bool:
    """Whether it goes back and forth between letters and digits, or between cases, more than a name would."""
    if " " in value.strip():
        return False
    for part in re.split(r"[-_./:=;,]", value):
        if len(part) >= _SHORTEST_GENERATED and (pieces := PIECE.findall(part)):
            many_digits = len(re.findall(r"[A-Za-z]\d", part)) > 1
            if many_digits or (len(pieces) > 3 and sum(map(len, pieces)) < 2.5 * len(pieces)):
                return True
    return False


def is_wordlike(value: str) -> bool:
    """Whether ordinary code or prose could have the same text for another reason."""
    return len(value) < 6 or not (re.search(r"[A-Za-z]", value) and re.search(r"[\d!@#$%^&*]", value))


def _is_secret(value: str, name: str, level: Secrecy) -> bool:
    if not re.search(r"[^\W_]", value) or value.lower() in _KEYWORDS:
        return False
    if _VERSION.fullmatch(value) or _LOCATION.fullmatch(value) or _VALIDATION_RULES.fullmatch(value):
        return False
    if level <= Secrecy.GENERATED:
        return level == Secrecy.GENERATED and looks_generated(value)
    if _NUMBER.fullmatch(value):
        may_be_a_count = name.lower().endswith("token") and not is_qualified(name)
        return value.isdigit() and len(value) >= (_SHORTEST_NUMERIC_TOKEN if may_be_a_count else _SHORTEST_PIN)
    if value.startswith("$") and re.fullmatch(r"\$[\w:.]+", value) and secrecy_of(value):
        return False
    if " " in value:
        return level == Secrecy.ANY and not _is_label(value)
    return not _spells_name(value, name, level) and (level == Secrecy.ANY or len(value) >= _SHORTEST_TOKEN)


def _spells_name(value: str, name: str, level: Secrecy) -> bool:
    """`ACCESS_TOKEN = "access_token"` names a field and "Password" is a caption, but `password` is in real use."""
    is_common_password = level == Secrecy.ANY and value.isalpha() and value.islower()
    return not is_common_password and re.sub(r"[\W_]", "", value.lower()) == "".join(words_of(name))


def _is_label(phrase: str) -> bool:
    """Text for a person to read, such as "Enter your password", speaks of the secret or ends like a sentence."""
    speaks_of_it = any(secrecy_of(word) == Secrecy.ANY for word in phrase.split())
    return (
        phrase[0].isupper() and is_wordlike(re.sub(r"\b\d+\b|!$", "", phrase)) and (speaks_of_it or phrase[-1] in ".?:")
    )
