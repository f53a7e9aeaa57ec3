"""Finds the literals that are given to a name that means a secret, in any language or file format.

Formats differ in what stands between the name and the value, and in whether an unquoted word is a literal.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from commitwright.changes.secrets.expressions import STRING, content, literals
from commitwright.changes.secrets.files import Syntax
from commitwright.changes.secrets.names import HINTS, Secrecy, has_hint, is_attribute, secrecy_of
from commitwright.changes.secrets.tables import children
from commitwright.changes.secrets.values import Span, is_wordlike, looks_generated, secret_parts

_HINT = re.compile("|".join(HINTS), re.I)
_NAME = r"(?P<name>(?<![\w.-])[\w-]+(?:\.[\w-]+)*)"
_PIECES = {
    "code": re.compile(rf"(?P<string>{STRING})|(?P<comment>(?://|/\*|(?<!\S)# |^\s*\* ).*)|{_NAME}", re.M),
    "other": re.compile(rf"(?P<string>{STRING})|{_NAME}"),
}
_LONG_STRING = re.compile(
    r"""[=(] ?[a-z]?(\"\"\"|'''|`)(?=\n)([^\0]*?)\1|<<<?[-~]?['"]?([A-Z]+)['"]?\n([^\0]*?)\n\s*\3\b"""
)
_WHOLE_NAME = re.compile(r"[\w .:/#$@\[\]-]{1,80}")
_MAX_NESTING, _LOOK_AROUND = 2, 300
_MAX_NAMES_A_LINE = 100
"""Each name may read its whole line. Past this many, the rest of the line is hidden unread."""

_CLOSER = r"(?:\]{1,2}(?=\s*[=:|?])|\[\w{0,20}\]|\*\*|[?!$](?=\s*[:=] ))?"
_TYPE = r"(?:[\w&'*.|?]|<[^<>=\n]{0,40}>|\[[^\[\]=\n]{0,40}\]|\(\d+\)| (?!=)){1,60}?"
_TYPED = re.compile(rf"{_CLOSER}(?: ?: ?{_TYPE}| +(?:[Aa][Ss] )?[\w\[\]*]+(?:\(\d+\))?| *\{{[ a-z;]+\}}) *:?=(?![=>~])")
_OPERATOR = re.compile(
    rf"{_CLOSER}[ \t]*(?P<operator>[=!]==?|=>|<-|(?:::?|\|\||\?\??|\+)?=(?!~)|:(?!:|//)(?:\*\*(?= ))?|\|\||\?\?)"
)
_CALL = re.compile(r""" ?\(|\{(?= ?["'])""")
_ELEMENT = re.compile(r"(?: [^<>]{0,200})?>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<>\0]{1,2000}?))\s*</")
_NEXT_ELEMENT = re.compile(r"(?:</\w+>\s*<(?:value|string)>|>(?:\s*<value>)?)([^<>\n]{1,2000})</", re.I)
_SPACE = re.compile(r"[ \t]+(?:(?:is|to|by|as|with \w+ by|eq|-value|default)[ \t]+)?(?=\S)", re.I)
_BLOCK = re.compile(r"[ \t]*(?P<scalar>[|>][-+\d]{0,2})?[ \t]*(?:#.*)?\n")
_HEREDOC = re.compile(r"""[ \t]*<<<?[-~]?['"]?(\w+)['"]?\n([^\0]*?)\n\s*\1\b""")
_QUOTED = re.compile(r"""[ \t]*(?:&\w+ +|!!\w+ +)?(?=(?:[a-zA-Z@$]|\(|\[\s*)?["'])""")
_WORD = re.compile(
    r"""[ \t]*(?:&\w+ +|!!\w+ +)?((?:(?i:bearer|basic|token|bot|apikey) +)?"""
    r"""(?:\$?\{\{.*?\}\}|\$\{[^{}\n]*\}|\$\(.*|<[\w -]+>|\[REDACTED[:\d]*\]"""
    r"""|[^\s"'`<,;&)\]}\\\0]|[,;&)\]}\\<](?![\s/&"',;)\]}]|[\w ]+=|$))+)""",
    re.M,
)
_REST_OF_LINE = re.compile(r"[ \t]*(?:&\w+ +|!!\w+ +)?(.+?)(?=[ \t]+[#;\\]|[;&][\w ]+=|[,;]?[ \t]*$)", re.M)
_STARTS_LINE = re.compile(r"[\s#/*;>-]*")
_DIRECTIVE = re.compile(
    r"(?:^\W*(?:ENV|ARG|RUN)|(?i:\b(?:set\w*|export|define|config|(?:login|user\w*) \S+)))(?: +-+\w+)*[ (]+$"
)
_NOT_A_LITERAL = re.compile(r"[{\[(=]|\*\w+$|![A-Za-z:]+ |[\w.]+[(\[]|(?:await|new|lambda|function) |-{1,2}[a-z]")
_NAMES_AN_ENTRY = re.compile(r"(?:name|key|variable|id|option|argument)\W{1,6}$", re.I)
_ENTRY_EDGE = re.compile(r"[{}\0]|/?>\s*<|\n\s*- |\)\s*\n")
_ENTRY_VALUE = re.compile(r"""(?i)(?<![\w-])(?:\w*value|default|content)["']?[ \t]*[:=](?!=)""")
_NAME_LIST = re.compile(r"\s*(?:\w+ )?[\[(]?[\w$]+(?:, *[\w$]+)+[\])]? *:?=(?!=)")
_LOGIN = re.compile(rf"""\s*[=:]?\s*[(\[]\s*(?:{STRING})\s*,\s*(?=["'])""")


def named_values(text: str, syntax: Syntax, depth: int = 0) -> Iterator[Span]:
    pieces, done = _PIECES["code" if syntax == "code" else "other"], 0
    while hint := _HINT.search(text, done):
        line = text.rfind("\n", 0, hint.start()) + 1
        done = text.find("\n", hint.end()) % (len(text) + 1)
        for count, piece in enumerate(piece for piece in pieces.finditer(text, line, done) if has_hint(piece[0])):
            if count == _MAX_NAMES_A_LINE:
                yield piece.start(), done
                break
            start, end = content(text, piece.span()) if piece.lastgroup == "string" else piece.span()
            name = text[start:end]
            if piece.lastgroup != "comment" and _WHOLE_NAME.fullmatch(name) and (level := secrecy_of(name)):
                before = text[max(line, piece.start() - _LOOK_AROUND) : piece.start()]
                yield from _Name(text, syntax, name, level, piece.span(), before, piece.lastgroup == "string").values()
            if piece.lastgroup != "name" and depth < _MAX_NESTING:
                yield from _embedded(text, (start, end), "prose", depth)
    for block in _LONG_STRING.finditer(text) if syntax == "code" else ():
        yield from _embedded(text, block.span(2 if block[2] else 4), "prose", depth)


def _embedded(text: str, span: Span, syntax: Syntax, depth: int) -> Iterator[Span]:
    """A string or a comment may hold a connection string, a command or JSON. Undoing escapes keeps the offsets."""
    inner = text[span[0] : span[1]].replace('\\"', ' "').replace("\\n", " \n")
    return ((span[0] + start, span[0] + end) for start, end in named_values(inner, syntax, depth + 1))


@dataclass(frozen=True)
class _Name:
    """One place where a name that means a secret stands."""

    text: str
    syntax: Syntax
    name: str
    level: Secrecy
    span: Span
    before: str
    """What precedes it on its line."""
    quoted: bool

    def values(self) -> Iterator[Span]:
        text, end = self.text, self.span[1]
        if _NAMES_AN_ENTRY.search(self.before):
            yield from self._of_entry()
        if re.search(r"(?i)(?:auth|credentials?|login)$", self.name) and (login := _LOGIN.match(text, end)):
            yield from replace(self, level=Secrecy.ANY)._strings(login.end())  # a user's name, then the password
        elif self.before.endswith(("<", ":")) and (element := _ELEMENT.match(text, end)):
            yield from self._lines(element.span(element.lastindex or 0))
        elif self.before.endswith("${"):
            yield from self._parts((self.span[0] - 2, text.find("}", end, end + _LOOK_AROUND) + 1 or end))
        elif (
            self.syntax != "data"
            and not self.quoted
            and (typed := _TYPED.match(text, end))
            and not self._is_setting(typed.end())
        ):
            yield from self._strings(typed.end())
        elif operator := _OPERATOR.match(text, end):
            yield from self._assigned(operator["operator"], operator.end())
        elif text[end : end + 1] == "," or text[end : end + 2] == " ,":
            yield from self._argument(text.index(",", end) + 1)
        elif not self.quoted and (call := _CALL.match(text, end)):
            sets = re.match(r"set|with|(?i:.*(?:password|secret|api_?key))", self.name.rpartition(".")[2])
            is_builder = self.name.lower().endswith(".token")
            yield from self._at_most(self.level if sets or is_builder else Secrecy.GENERATED)._strings(call.end())
        elif space := _SPACE.match(text, end):
            yield from self._after_space(space.end())

    def _is_setting(self, after_equals: int) -> bool:
        """`password: c2VjcmV0=` only looks like a typed assignment."""
        return self.syntax == "prose" and not _QUOTED.match(self.text, after_equals)

    def _assigned(self, operator: str, start: int) -> Iterator[Span]:
        text = self.text
        if operator in ("==", "===", "!=", "!==", "||", "??"):
            sure = self.level == Secrecy.ANY or re.search(r"[a-z][A-Z]|_", self.name.rpartition(".")[2])
            yield from self._at_most(self.level if sure else Secrecy.GENERATED)._strings(start)
        elif operator == ":" and re.search(r"\? *$|\bcase |://[^\s/]*$", self.before):
            return  # a condition's other branch, or a URL's password, which ends at the @
        elif heredoc := _HEREDOC.match(text, start):
            yield from self._lines(heredoc.span(2))
        elif self.syntax != "code" and operator == ":" and (block := _BLOCK.match(text, start)):
            yield from self._block(block)
        elif self.syntax == "code" or _QUOTED.match(text, start):
            quoted = _QUOTED.match(text, start) if self.syntax != "code" else None
            yield from self._strings(quoted.end() if quoted else start)
            if self.syntax == "code" and (word := _WORD.match(text, start)) and self._is_literal_in_code(word):
                yield from self._parts(word.span(1))
        else:
            yield from self._unquoted(start)

    def _is_literal_in_code(self, word: re.Match[str]) -> bool:
        """A number; or a line of a script or a settings file, in a long string whose start is out of sight."""
        like_shell = self.name.isupper() and self.text[self.span[1] : word.start(1)] == "=" and word[1].isalnum()
        in_script = like_shell and not self.before.replace("export", "").strip() and not word[1].isupper()
        return word[1].isdigit() or in_script or (word[1].isalnum() and looks_generated(word[1]))

    def _unquoted(self, start: int) -> Iterator[Span]:
        text, leads = self.text, _STARTS_LINE.fullmatch(self.before)
        if not (word := _WORD.match(text, start)):
            return
        rest = _REST_OF_LINE.match(text, start) or word
        tight = word.start(1) == self.span[1] + 1 and text[self.span[1]] == "="
        if _NOT_A_LITERAL.match(rest[1]):
            if (
                rest[1][0] == "["
                and (items := re.match(r"\[([^\[\]\n\"']*)\]", rest[1]))
                and "REDACTED" not in items[0]
            ):
                for item in re.finditer(r"[^,]+", items[1]):
                    yield from self._parts((rest.start(1) + 1 + item.start(), rest.start(1) + 1 + item.end()))
            yield from self._strings(start)
        elif self.before.endswith("$") and (string := re.compile(STRING).search(text, *rest.span(1))):
            yield from self._parts(content(text, string.span()))  # PowerShell calls a function without brackets
        elif word.start(1) > start and text[start - 1] == "=" and start == self.span[1] + 1:
            return  # `PASSWORD= command` leaves it empty
        elif self.syntax == "data" and "#" not in self.before:
            whole_line = leads and not (tight and (self.name.isupper() or self.name.startswith("-")))
            yield from self._parts(rest.span(1) if whole_line else word.span(1))
        elif not re.fullmatch(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+", word[1]):
            is_passed = text[word.end(1) : word.end(1) + 1] in (",", ")", ";") and secrecy_of(word[1])
            ends = word.end(1) >= rest.end(1) and (leads or self.level == Secrecy.ANY or not self.name.isalpha())
            if not is_wordlike(word[1]) or ((tight or ends) and not is_passed):
                yield from self._parts(word.span(1))

    def _after_space(self, start: int) -> Iterator[Span]:
        """`#define PASSWORD "x"`, `ENV PASSWORD x`, `--password x`, `requirepass x`, and "the password is x"."""
        commanded = re.fullmatch(r"--.*|-[A-Za-z]+", self.name) or _DIRECTIVE.search(self.before)
        if _QUOTED.match(self.text, start) or self.text[start] == "`":
            sure = self.level == Secrecy.ANY or commanded or not self.before.strip(" (") or not self.name.islower()
            sure = sure and (self.syntax != "prose" or self.text[start] != "`")
            yield from self._at_most(self.level if sure else Secrecy.GENERATED)._strings(start)
        elif self.syntax != "code" and not self.quoted and (word := _WORD.match(self.text, start)):
            if _NOT_A_LITERAL.match(word[1]):
                return
            ends = re.match(r"[ \t]*(?:[#;)\\\n]|$)", self.text[word.end() : word.end() + _LOOK_AROUND])
            is_setting = self.syntax == "data" and not self.before.strip()
            is_flag = self.name.startswith("--") and not word[1].isupper() and word.start(1) == self.span[1] + 1
            is_command = commanded and (self.syntax == "data" or not self.name.isalpha() or self.name.isupper())
            is_value = (ends and (is_setting or is_command)) or (
                is_flag and (self.syntax == "data" or self.before.strip())
            )
            telling = self.level == Secrecy.ANY and re.fullmatch(r"[A-Za-z]{4,}\d+[!.]?", word[1])
            yield from self._at_most(self.level if is_value or telling else Secrecy.GENERATED)._parts(word.span(1))

    def _argument(self, start: int) -> Iterator[Span]:
        """`define("DB_PASSWORD", "x")` or the pair `("password", "x")`, and not a list of fields."""
        line = self.span[0] - len(self.before)
        if (names := _NAME_LIST.match(self.text, line)) and names.end() > start:
            yield from self._strings(names.end(), several=True)
            return
        earlier = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", self.text[max(0, self.span[0] - _LOOK_AROUND) : self.span[0]])
        in_call = re.search(r"[\w>!]\([^()\[\]{}]*$|\bdefine \($|(?:^|\n)\s*(?:set|config|default)\w* :?$", earlier)
        in_pair = re.search(r"[({\[]\s*:?$", earlier) and re.match(
            rf"\s*(?:{STRING})\s*[)}}\]]", self.text[start:][:_LOOK_AROUND]
        )
        if (in_call or in_pair) and (self.quoted or self.before.endswith(":") or self.name.isupper()):
            for span in self._at_most(self.level if self.name.isupper() else Secrecy.ONE_WORD)._strings(start):
                value = self.text[span[0] : span[1]]
                is_field = is_attribute(value) or (not in_call and secrecy_of(value) and is_wordlike(value))
                if self.name.isupper() or not is_field:
                    yield span

    def _of_entry(self) -> Iterator[Span]:
        """An entry that has the name in one field and the value in another, as in Kubernetes, XML and Terraform."""
        text, (start, end) = self.text, self.span
        if element := _NEXT_ELEMENT.match(text, end):
            yield from self._parts(element.span(1))
            return
        end += 2 * (text[end : end + 2] == " {")
        first = max(
            [
                max(0, start - _LOOK_AROUND),
                *(e.end() for e in _ENTRY_EDGE.finditer(text, max(0, start - _LOOK_AROUND), start)),
            ]
        )
        edge = _ENTRY_EDGE.search(text, end, end + 2 * _LOOK_AROUND)
        last = edge.start() if edge else end + 2 * _LOOK_AROUND
        if field := _ENTRY_VALUE.search(text, end, last) or _ENTRY_VALUE.search(text, first, start):
            yield from self._as_field(field)

    def _as_field(self, field: re.Match[str]) -> Iterator[Span]:
        before = self.text[self.text.rfind("\n", 0, field.start()) + 1 : field.start()]
        moved = replace(self, span=(field.start(), field.end() - 1), before=before[-_LOOK_AROUND:])
        return moved._assigned(field[0][-1], field.end())

    def _block(self, block: re.Match[str]) -> Iterator[Span]:
        """YAML's lines below the name. The settings of one secret are no secrets, but each of several secrets is."""
        for key, span in children(self.text, block.end(), len(self.before), scalar=bool(block["scalar"])):
            if not key or key in ("value", "default") or (self._is_plural and not is_attribute(key)):
                listed = self._is_plural and not key and secrecy_of(value := self.text[span[0] : span[1]])
                if not (listed and is_wordlike(value)) and (self.syntax == "data" or block["scalar"] or key):
                    yield from self._parts(span) if not block["scalar"] else self._lines(span)

    @property
    def _is_plural(self) -> bool:
        return self.name.lower().endswith(("passwords", "secrets", "keys", "tokens"))

    def _strings(self, start: int, several: bool = False) -> Iterator[Span]:
        names = _NAME_LIST.match(self.text, self.span[0] - len(self.before))
        several = several or self._is_plural or bool(names and names.end() == start)
        for span, level in literals(self.text, start, self.level, several=several):
            yield from replace(self, level=level)._lines(span)
            if self.syntax == "data" and self.text[start:][:4].lstrip()[:1] in "\"'":
                return  # what follows is another argument of a command

    def _lines(self, span: Span) -> Iterator[Span]:
        for line in re.compile(r"[^\n]+").finditer(self.text, *span):
            yield from self._parts(line.span())

    def _parts(self, span: Span) -> Iterator[Span]:
        return secret_parts(self.text, span, self.name, self.level)

    def _at_most(self, level: Secrecy) -> "_Name":
        return replace(self, level=min(self.level, level))
