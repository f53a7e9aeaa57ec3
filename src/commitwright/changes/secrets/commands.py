"""A name and a value with only space between them, as in commands, directives and sentences."""

import re
from collections.abc import Iterable

from commitwright.changes.secrets.expressions import STRING
from commitwright.changes.secrets.mentions import Mention
from commitwright.changes.secrets.names import Secrecy, is_attribute
from commitwright.changes.secrets.unquoted import NOT_A_LITERAL, QUOTE_AHEAD, WORD
from commitwright.changes.secrets.values import Span
from commitwright.patterns import lazy_regex

_FLAG = lazy_regex(r"--.*|-[A-Za-z]+")
_NEXT_ITEM = lazy_regex(r""" ?,\s*|[ \t]*\n\s*- +""")
_ANOTHER_FLAG = lazy_regex(r"""["']?-""")
_SPACE = lazy_regex(
    r"""(?: \}(?=[ ]{2}|\t) )?[ \t]+       # in a table of variables, the name has braces
    (?: (?P<link>
          is|to|by|as|eq|default|with[ ]\w+[ ]by
        | --?(?:value|body|text|string)    # the flag that brings the value
        | \d(?=[ ]\S+[ \t]*$)              # how the value is encoded
    )[ \t]+ )?(?=\S)""",
    re.I | re.M | re.X,
)
_BLOCK_LABEL = lazy_regex(rf"(?:{STRING}) \{{")
_DIRECTIVE = lazy_regex(
    r"""(?: ^\W*(?:ENV|ARG|RUN) | (?i:\b(?:set\w*|export|define|config|(?:login|user\w*)[ ]\S+)) )
    (?:[ ]+-+\w+)*[ (]+$""",
    re.X,
)
_ENDS_STATEMENT = lazy_regex(r"[ \t]*(?:[#;)\\\n]|$)")
_IN_SENTENCE = lazy_regex(r"#|: |\b(?:echo|printf|rem|unset|read|install)\b", re.I)
_TWO_CELLS = lazy_regex(r"\** *\| *`?(?P<value>[^\s|`]+)`? *\|[ \t]*$", re.M)


def listed_flag(mention: Mention) -> Iterable[Span] | None:
    """A command as a list, whose next item is the flag's value."""
    text = mention.text
    if not (_FLAG.fullmatch(mention.name) and (gap := mention.match(_NEXT_ITEM))):
        return None
    if mention.before.endswith("(") or _ANOTHER_FLAG.match(text, gap.end()):
        return None  # the flag is being defined
    if QUOTE_AHEAD.match(text, gap.end()):
        return mention.at_most(Secrecy.ONE_WORD).in_expression(gap.end())
    word = WORD.match(text, gap.end())
    return mention.in_literal(word.span("value")) if word and mention.syntax == "data" else None


def next_word(mention: Mention) -> Iterable[Span] | None:
    """`#define PASSWORD "x"`, `ENV PASSWORD x`, `--password x`, `requirepass x`, and "the password is x"."""
    text = mention.text
    if mention.before.strip(" *") == "|" and (cell := mention.match(_TWO_CELLS)):
        is_heading = is_attribute(cell["value"]) or cell["value"].istitle()
        return mention.doubted_unless(not is_heading or not cell["value"].isalpha()).in_literal(cell.span("value"))
    if not (space := mention.match(_SPACE)) or _BLOCK_LABEL.match(text, space.end()):
        return None
    if QUOTE_AHEAD.match(text, space.end()) or text[space.end()] == "`":
        return mention.doubted_unless(_takes_string(mention, space)).in_expression(space.end())
    is_sql_login = mention.name.lower() == "identified" and re.search(r"(?i)\buser\b", mention.before)
    if mention.quoted or (mention.syntax == "code" and not is_sql_login):
        return None
    if not (word := WORD.match(text, space.end())) or NOT_A_LITERAL.match(word["value"]):
        return None
    return mention.doubted_unless(is_sql_login or _takes_word(mention, space, word)).in_literal(word.span("value"))


def _is_commanded(mention: Mention) -> bool:
    return bool(_FLAG.fullmatch(mention.name) or _DIRECTIVE.search(mention.before))


def _takes_string(mention: Mention, space: re.Match[str]) -> bool:
    if mention.syntax == "prose" and mention.text[space.end()] == "`":
        # After a name that is itself code, as in "set `password` to `null`", it is more code.
        return mention.level == Secrecy.ANY and not mention.quoted and mention.name.lower().endswith("password")
    starts_line = not mention.before.strip(" (@")
    return mention.is_unmistakable or _is_commanded(mention) or starts_line or not mention.name.islower()


def _takes_word(mention: Mention, space: re.Match[str], word: re.Match[str]) -> bool:
    name, value, in_data = mention.name, word["value"], mention.syntax == "data"
    if mention.level == Secrecy.ANY and re.fullmatch(r"[A-Za-z]{4,}\d+[!.]?", value):
        return True
    if _FLAG.fullmatch(name) and space[0] == " " and not value.isupper():  # capitals stand for a value in help texts
        return in_data or (name.startswith("--") and bool(mention.before.strip()) and not is_attribute(value))
    if not _ENDS_STATEMENT.match(mention.text, word.end()):
        return False
    if not in_data:
        return _is_commanded(mention) and (not name.isalpha() or name.isupper())
    is_setting = not name.islower() or "passw" in name or (space["link"] or "").isdigit()
    in_statement = not _IN_SENTENCE.search(mention.before) and not is_attribute(value)
    return not mention.before.strip() or _is_commanded(mention) or (is_setting and in_statement)
