"""Reads the value that a JavaScript or TypeScript module exports, if the module holds nothing but literals.

Nothing is run. A YAML parser would accept most such objects too, but it takes a variable or a call for a string.
"""

import re
from collections.abc import Iterator
from typing import Any

from commitwright.patterns import lazy_regex

_SPACE = lazy_regex(r"(?:\s|(?://|\A#!)[^\n\r\u2028\u2029]*|/\*(?s:.*?)\*/)*+")
_NAME = r"[A-Za-z_$][\w$]*+"
_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:(?!\$\{)[^`\\]|\\.)*+`"""
_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?![\w.])"
_REGEX_WITHOUT_FLAGS = r"/(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/(?!\w)"
_TYPE = rf"(?:import\((?:{_STRING})\)\.)?{_NAME}(?:\.{_NAME})*(?:<[\w$., ]+>)?(?:\[\])?"
_IMPORT = rf"import\s*(?:type\b\s*)?\{{[\w$,\s]*\}}\s*from\s*(?:{_STRING})"
_TYPES_PACKAGE = "@commitlint/types"
_ESCAPE = lazy_regex(r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|(.))")
_CONTROL_CHARACTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v"}
_CONSTANTS = {
    **{"true": True, "false": False, "null": None, "Infinity": float("inf")},
    **{f"RuleConfigSeverity.{name}": level for level, name in enumerate(("Disabled", "Warning", "Error"))},
}


class NotLiteralError(ValueError):
    """The module's value cannot be known without running it."""


def exported_literal(source: str) -> Any:
    try:
        return _Parser(source).module()
    except RecursionError:
        raise NotLiteralError("it is nested too deeply") from None


class _Parser:
    def __init__(self, source: str) -> None:
        self._source, self._position = source, 0
        self._names: dict[str, Any] = dict(_CONSTANTS)

    def module(self) -> Any:
        """No statement that is accepted can change a value once it is made."""
        exports = []
        while self._accept(r"\Z") is None:
            if self._accept(r"module\.exports\s*=|export\s+default\b"):
                exports.append(self._value())
            elif self._accept(r"(?:const|let|var)\b"):
                name = self._expect(_NAME)
                if self._accept(":"):
                    self._expect(_TYPE)
                self._expect("=")
                self._names[name] = self._value()
            elif statement := self._accept(_IMPORT):
                if not re.match(r"import\s+type\b", statement) and not statement[:-1].endswith(_TYPES_PACKAGE):
                    raise NotLiteralError("it imports code")
            else:
                self._expect(r""";|'use strict'|"use strict\"""")
        if len(exports) != 1:
            raise NotLiteralError("it does not export exactly one value")
        return exports[0]

    def _value(self) -> Any:
        value: Any
        if self._accept(r"\{"):
            value = dict(self._property() for _ in self._items(r"\}"))
        elif self._accept(r"\["):
            value = [self._value() for _ in self._items(r"\]")]
        elif string := self._accept(_STRING):
            value = _unquote(string)
        elif number := self._accept(_NUMBER):
            value = int(number)
        else:
            value = self._lookup(self._expect(rf"{_NAME}(?:\.{_NAME})*"))
        while self._accept(r"(?:as|satisfies)\b"):
            self._expect(_TYPE)
        return value

    def _property(self) -> tuple[str, Any]:
        string = self._accept(_STRING)
        key = _unquote(string) if string else self._expect(_NAME)
        if key == "__proto__":
            raise NotLiteralError("it inherits properties")
        if not self._accept(":"):
            return key, self._lookup(key)
        # For this key alone, commitlint takes a regular expression and its source to mean the same.
        if key == "headerPattern" and (pattern := self._accept(_REGEX_WITHOUT_FLAGS)):
            return key, pattern[1:-1]
        return key, self._value()

    def _items(self, closing: str) -> Iterator[None]:
        """Yields once for each item of a comma-separated list, for the caller to read it."""
        while not self._accept(closing):
            yield
            self._expect(f",|(?={closing})")

    def _lookup(self, name: str) -> Any:
        if name not in self._names:
            raise NotLiteralError(f"it uses {name}")
        return self._names[name]

    def _accept(self, pattern: str) -> str | None:
        """Consumes the next token if it matches, after any whitespace and comments."""
        if space := _SPACE.match(self._source, self._position):
            self._position = space.end()
        found = re.compile(pattern).match(self._source, self._position)
        if found is None:
            return None
        self._position = found.end()
        return found[0]

    def _expect(self, pattern: str) -> str:
        token = self._accept(pattern)
        if token is None:
            raise NotLiteralError(f"it has code at character {self._position}")
        return token


def _unquote(string: str) -> str:
    text = _ESCAPE.sub(_unescape, string[1:-1])
    # An emoji may be escaped as two UTF-16 code units.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def _unescape(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2]:
        return chr(int(digits, 16))
    if escape[3] in "xu0123456789":
        raise NotLiteralError(f"it has the escape {escape[0]}")
    return _CONTROL_CHARACTERS.get(escape[3], escape[3])
