"""A name, a mark such as `=`, `:` or `==`, and a value."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from commitwright.changes.secrets.expressions import HEREDOC, STRING, content, items
from commitwright.changes.secrets.mentions import LOOK_AROUND, Mention
from commitwright.changes.secrets.names import Secrecy, has_secret, is_plural, secrecy_of
from commitwright.changes.secrets.tables import children
from commitwright.changes.secrets.unquoted import NOT_A_LITERAL, QUOTE_AHEAD, REST_OF_LINE, WORD
from commitwright.changes.secrets.values import Span, is_wordlike, looks_generated
from commitwright.patterns import lazy_regex

_CLOSER = r"""(?:
      \]{1,2}(?=\s*[=:|?])  # config["password"]
    | \[\w{0,20}\]          # char password[20]
    | \*\*                  # bold text
    | [?!$](?=\s*[:=][ ])   # password?: string
)?"""
_TYPE = r"(?:[\w&'*.|?]|<[^<>=\n]{0,40}>|\[[^\[\]=\n]{0,40}\]|\(\d+\)|[ ](?!=)){1,60}?"
_TYPED = lazy_regex(
    rf"""{_CLOSER}
    (?: [ ]?:[ ]?{_TYPE}                            # password: str
      | [ ]+(?:[Aa][Ss][ ])?[\w\[\]*]+(?:\(\d+\))?  # password string, password As String
      | [ ]*\{{[ a-z;]+\}}                          # Password {{ get; set; }}
    )[ ]*:?=(?![=>~])""",
    re.X,
)
_OPERATOR = lazy_regex(
    rf"""{_CLOSER}[ \t]*
    (?: (?P<compares> [=!]==? | (?:\|\||\?\?)(?!=) | \?:(?=[ ]?["']) | (?<=[ ])in(?=[ ][(\[]["']) )
      | => | <- | (?:->|<<<)(?=[ ]*["'])
      | (?:::?|\|\||\?\??|[+.])?=(?!~)
      | (?P<colon> :(?!:|//)(?:\*\*(?=[ ]))? )
    )""",
    re.X,
)
_NO_BINDING_COLON = lazy_regex(r"\bcase |://[^\s/]*$")  # a branch of a switch, or a login in a URL
_TEMPLATE_ATTRIBUTE = lazy_regex(r"(?:\s[:@]|\bv-[a-z]+:)$")  # its value is code, as in Vue
_INNER_STRING = lazy_regex(r"'([^'\n]*)'")
_HEREDOC = lazy_regex(rf"[ \t]*{HEREDOC}")
_BLOCK = lazy_regex(r"[ \t]*+(?P<scalar>[|>][-+\d]{0,2})?[ \t]*+(?:#.*)?\n")
_CODE_SPAN = lazy_regex(r"[ \t]+`(?P<value>[^`\s]+)`")
_BARE_LIST = lazy_regex(r"\[(?!REDACTED)([^\[\]\n\"']*)\]")
_BARE_ITEM = lazy_regex(r"[^,]+")
_STRING = lazy_regex(STRING)
_STARTS_LINE = lazy_regex(r"[\s#/*;>-]*")
_NAME_LIST = lazy_regex(r"\s*(?:\w+ )?[\[(]?[\w$]+(?:, *[\w$]+)+[\])]? *:?=(?!=)(?P<bracket> *[\[(])?")
_VALUE_FIRST = lazy_regex(
    r"""(?: (?P<sets>\.set[A-Z]\w*\() )? ["'](?P<value>[^"']+)["']
    (?(sets) ,[ ]for\w+:[ ] | (?:[ ]?[=!]==?[ ]?|\.[eE]quals\w*\()\$? )$""",
    re.X,
)


def shell_fallback(mention: Mention) -> Iterable[Span] | None:
    """`${PASSWORD:-x}`"""
    if not mention.before.endswith("${") or mention.text.startswith("}", mention.end):
        return None
    end = mention.text.find("}", mention.end, mention.end + LOOK_AROUND) + 1
    return mention.in_literal((mention.start - len("${"), end or mention.end))


def declaration(mention: Mention) -> Iterable[Span] | None:
    """`password: str = "x"`, and `user, password = "app", "x"`."""
    if mention.syntax == "data" or mention.quoted:
        return None
    if (names := _NAME_LIST.match(mention.text, mention.line_start)) and names.end() > mention.end:
        starts = list(islice(items(mention.text, names.end()), names[0].count(",") + 1))
        return mention.in_expression(starts[min(mention.before.count(","), len(starts) - 1)])
    typed = mention.match(_TYPED)
    # In prose, `password: c2VjcmV0=` only looks like one.
    if typed and (mention.syntax == "code" or QUOTE_AHEAD.match(mention.text, typed.end())):
        return mention.in_expression(typed.end())
    return None


def operation(mention: Mention) -> Iterable[Span] | None:
    if not (operator := mention.match(_OPERATOR)):
        return None
    is_branch = operator["colon"] and mention.before.rstrip().endswith("?")
    if operator["compares"] or is_branch:
        sure = mention.is_unmistakable and not (is_branch and mention.quoted)
        return mention.doubted_unless(sure).in_expression(operator.end())
    if operator["colon"] and _NO_BINDING_COLON.search(mention.before):
        return ()
    if operator[0] == "=" and _TEMPLATE_ATTRIBUTE.search(mention.before):
        code = _STRING.match(mention.text, operator.end())
        if code and mention.syntax != "data":
            strings = _INNER_STRING.finditer(mention.text, *code.span())
            return [span for string in strings for span in mention.in_literal(string.span(1))]
    return assigned(mention, operator.end(), colon=bool(operator["colon"]))


def value_first(mention: Mention) -> Iterator[Span]:
    """`"x" == password`, `"x".equals(password)` and `setValue("x", forKey: "password")`."""
    found = _VALUE_FIRST.search(mention.before)
    if found and (mention.quoted if found["sets"] else mention.is_unmistakable and not mention.quoted):
        start, end = found.span("value")
        yield from mention.in_literal((mention.line_start + start, mention.line_start + end))


def assigned(mention: Mention, start: int, *, colon: bool) -> Iterator[Span]:
    """The value at `start`, which follows a binding mark."""
    text = mention.text
    if heredoc := _HEREDOC.match(text, start):
        yield from mention.in_lines(heredoc.span("body"))
    elif mention.syntax == "code":
        yield from mention.in_expression(start)
        if (word := WORD.match(text, start)) and _is_literal_in_code(mention, word):
            yield from mention.in_literal(word.span("value"))
    elif colon and (block := _BLOCK.match(text, start)):
        yield from _yaml_block(mention, block)
    elif quote := QUOTE_AHEAD.match(text, start):
        yield from mention.in_expression(quote.end())
    elif code_span := _CODE_SPAN.match(text, start):
        yield from mention.in_literal(code_span.span("value"))
    elif word := WORD.match(text, start):
        yield from _unquoted(mention, word)


def _is_literal_in_code(mention: Mention, word: re.Match[str]) -> bool:
    """A number; or a line of a script or a settings file, in a long string whose start is out of sight."""
    value, mark = word["value"], mention.text[mention.end : word.start("value")]
    starts_line = not mention.before.replace("export", "").strip()
    in_script = starts_line and mention.name.isupper() and mark == "=" and not value.isupper()
    return value.isdigit() or (value.isalnum() and (in_script or looks_generated(value)))


def _unquoted(mention: Mention, word: re.Match[str]) -> Iterator[Span]:
    text = mention.text
    rest = REST_OF_LINE.match(text, word.start()) or word
    mark = text[mention.end : word.start("value")]
    if rest["value"].startswith("{{"):
        yield from mention.in_literal(word.span("value"))
    elif NOT_A_LITERAL.match(rest["value"]):
        if bare_list := _BARE_LIST.match(text, rest.start("value")):
            for item in _BARE_ITEM.finditer(text, *bare_list.span(1)):
                yield from mention.in_literal(item.span())
        yield from mention.in_expression(word.start())
    elif mention.before.endswith("$") and (string := _STRING.search(text, *rest.span("value"))):
        yield from mention.in_literal(content(text, string.span()))  # PowerShell calls a function without brackets
    elif mark.startswith("= "):
        return  # `PASSWORD= command` leaves it empty
    elif mention.syntax == "data" and "#" not in mention.before:
        in_command = mark == "=" and (mention.name.isupper() or mention.name.startswith("-"))
        whole_line = _STARTS_LINE.fullmatch(mention.before) and not in_command
        yield from mention.in_literal((rest if whole_line else word).span("value"))
    elif _is_value_in_prose(mention, word, ends_line=word.end("value") >= rest.end("value")):
        yield from mention.in_literal(word.span("value"))


def _is_value_in_prose(mention: Mention, word: re.Match[str], ends_line: bool) -> bool:
    """Prose also quotes code, where the word is a variable, and has sentences such as "A token: the smallest unit"."""
    value, end = word["value"], word.end("value")
    if re.fullmatch(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+", value):
        return False
    if not is_wordlike(value):
        return True
    if mention.text.startswith((",", ")", ";"), end) and secrecy_of(value):
        return False
    is_setting = _STARTS_LINE.fullmatch(mention.before) or mention.level == Secrecy.ANY or not mention.name.isalpha()
    return mention.text[mention.end : word.start("value")] == "=" or (ends_line and bool(is_setting))


def _yaml_block(mention: Mention, block: re.Match[str]) -> Iterator[Span]:
    """The lines below the name."""
    for key, span in children(mention.text, block.end(), len(mention.before), scalar=bool(block["scalar"])):
        value = mention.text[span[0] : span[1]]
        if key:
            counts = has_secret(mention.name, key)
        else:
            names_another = is_plural(mention.name) and secrecy_of(value) and is_wordlike(value)
            counts = not names_another and (mention.syntax == "data" or bool(block["scalar"]))
        if counts:
            yield from mention.in_literal(span)
