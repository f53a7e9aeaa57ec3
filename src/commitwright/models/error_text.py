"""Makes a server's or a program's own error fit to be shown, though it may repeat a key or the prompt."""

import re
from collections.abc import Iterable

from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact

_GAP = "[...]"
_CHARS_READ, _CHARS_SHOWN = 2000, 300
_WORDS_OF_AN_ECHO = 3
_MIN_SECRET_CHARS, _SECRET_PIECE_CHARS, _MIN_NAME_CHARS = 4, 8, 4
_DATA = re.compile(r"""\[?\{|(?:(?<!\w)['"][^'"\\]*)?\\""")
"""Where a dump of the request may start: at a brace, or at an escape and the quote that opens its string."""
_WORD = re.compile(r"\w+")
_QUOTED = re.compile(r"""(?<!\w)(['"`])(.+?)\1(?!\w)""")
_MASKED_KEY = re.compile(r"\S*\*{3}\S*|\b(?:sk|gsk)[-_]\S+")


def safe_to_show(text: str, prompt: str, secrets: Iterable[str]) -> str:
    """One line. It errs on the side of removing too much."""
    text = " ".join(printable(text[:_CHARS_READ].encode(errors="replace").decode()).split())
    for secret in secrets:
        text = _without_secret(text, secret)
    text, *dump = _DATA.split(text, maxsplit=1)
    text = _without_prompt(_MASKED_KEY.sub(_GAP, text), " ".join(prompt.split())) + _GAP * len(dump)
    text = redact(text).strip()
    return text if len(text) <= _CHARS_SHOWN else text[:_CHARS_SHOWN] + _GAP


def _without_secret(text: str, secret: str) -> str:
    """A server may show only a piece of it."""
    if len(secret) < _MIN_SECRET_CHARS:
        return text
    size = min(len(secret), _SECRET_PIECE_CHARS)
    pieces = {secret[start : start + size] for start in range(len(secret) - size + 1)}
    words = text.replace(secret, _GAP).split(" ")
    return " ".join(_GAP if any(piece in word for piece in pieces) else word for word in words)


def _without_prompt(text: str, prompt: str) -> str:
    """Removes all from the first run of the prompt's words to the last, then its quoted parts and its identifiers."""
    prompt_words, words = f" {' '.join(_WORD.findall(prompt))} ", list(_WORD.finditer(text))
    runs = (words[start : start + _WORDS_OF_AN_ECHO] for start in range(len(words) - _WORDS_OF_AN_ECHO + 1))
    if echoes := [run for run in runs if f" {' '.join(word[0] for word in run)} " in prompt_words]:
        text = text[: echoes[0][0].start()] + _GAP + text[echoes[-1][-1].end() :]
    text = _QUOTED.sub(lambda quoted: _GAP if quoted[2].rstrip(".…") in prompt else quoted[0], text)
    return _WORD.sub(lambda word: _GAP if _is_identifier(word[0]) and word[0] in prompt else word[0], text)


def _is_identifier(word: str) -> bool:
    return not word.isascii() or (len(word) >= _MIN_NAME_CHARS and not re.fullmatch("[A-Za-z][a-z]*", word))
