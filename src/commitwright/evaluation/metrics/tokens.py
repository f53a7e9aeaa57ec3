"""Prepares text of any script for tokenizers that were made for English. ASCII text is left exactly as it is."""

import re
import unicodedata
from functools import cache

SIGNATURE = "unicode:nfkc|unspaced:char"

# Unicode marks Chinese, Japanese and Korean characters as wide. These scripts lack spaces too, and have no such mark.
_UNSPACED = ("THAI ", "LAO ", "KHMER ", "MYANMAR ", "TIBETAN ", "TAI ", "NEW TAI ", "JAVANESE ", "BALINESE ")
_JOINERS = "\u200c\u200d"
_ZERO_WIDTH_SPACE = "\u200b"
# Python's \w leaves out combining marks, which would break a Devanagari word at every vowel.
_TOKEN = re.compile(r"(?:[a-zA-Z0-9]|[^\x00-\x7f\s])+|\S")
_TOKEN_WITH_UNDERSCORES = re.compile(r"(?:\w|[^\x00-\x7f\s])+|\S")


def normalised(text: str) -> str:
    """One spelling for what reads the same, such as é as one character or two, or a full-width A."""
    return unicodedata.normalize("NFKC", text)


def spaced(text: str) -> str:
    """With spaces around each character outside ASCII that is a token by itself. Combining marks stay with it."""
    if text.isascii():
        return text
    pieces, after_token = [], False
    for character in normalised(text).replace(_ZERO_WIDTH_SPACE, " "):
        category = unicodedata.category(character)
        if category.startswith("M") or character in _JOINERS:
            pieces.append(character)
        elif category != "Cf":  # invisible, like the marks of writing direction
            alone = _stands_alone(character)
            pieces.append(f" {character}" if alone or after_token else character)
            after_token = alone
    return "".join(pieces)


def tokens(text: str, *, underscores_join: bool = False) -> list[str]:
    """Words, and each mark of punctuation or symbol."""
    return (_TOKEN_WITH_UNDERSCORES if underscores_join else _TOKEN).findall(spaced(text))


@cache
def _stands_alone(character: str) -> bool:
    return not character.isascii() and (
        not character.isalnum()
        or unicodedata.east_asian_width(character) == "W"
        or unicodedata.name(character, "").startswith(_UNSPACED)
    )
