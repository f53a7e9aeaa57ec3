"""The letter cases that commitlint's rules name."""

import re
import unicodedata
from collections.abc import Callable

from commitwright.patterns import lazy_regex

_QUOTED = r"`.*?`|\".*?\"|'.*?'"
_WORD = lazy_regex(
    r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d*(?:1st|2nd|3rd|[04-9]th)(?![a-z\d])|\d+|[\u2700-\u27bf\U00010000-\U0010ffff]"
)
_ACCENTED_LATIN = lazy_regex(r"[\u00c0-\u017f]")


def _upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def _words(text: str) -> list[str]:
    """Without their accents, and with each emoji as a word."""
    return _WORD.findall(_ACCENTED_LATIN.sub(lambda letter: unicodedata.normalize("NFD", letter[0])[0], text))


def _joined(separator: str, spell: Callable[[str], str]) -> Callable[[str], str]:
    return lambda text: separator.join(map(spell, _words(text)))


_pascal = _joined("", str.capitalize)
_CASES: dict[str, Callable[[str], str]] = {
    "lowercase": str.lower,
    "uppercase": str.upper,
    "sentencecase": _upper_first,
    "startcase": _joined(" ", _upper_first),
    "kebabcase": _joined("-", str.lower),
    "snakecase": _joined("_", str.lower),
    "pascalcase": _pascal,
    "camelcase": lambda text: _pascal(text)[:1].lower() + _pascal(text)[1:],
}


def has_case(text: str, case: str) -> bool:
    """Quoted parts are exempt, and what starts with a digit has every case."""
    text = re.sub(_QUOTED, "", text).strip()
    converted = _CASES[case.lower().replace("-", "")](text)
    return converted in (text, "") or converted[0] in "0123456789"
