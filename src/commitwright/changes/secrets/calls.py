"""A name that is a function, an argument or a receiver, and the argument that holds its value."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from commitwright.changes.secrets.expressions import KEYWORD, STRING, items
from commitwright.changes.secrets.mentions import LOOK_AROUND, Mention
from commitwright.changes.secrets.names import Secrecy, holds_value, is_attribute, secrecy_of, words_of
from commitwright.changes.secrets.values import Span, is_wordlike
from commitwright.patterns import lazy_regex

_MAX_ARGUMENTS = 8

_LOGS_IN = lazy_regex(r"(?:auth|credentials?|log_?in|sign_?in|authenticate|connect(?:ion)?|user_?password)$", re.I)
_USER_FIRST = lazy_regex(
    rf"""\s*[=:]?\s*[(\[]\s*
    (?:(?:[\w.]+|"\w+:[^"\n]*")\s*,\s*)??  # an address
    (?:{STRING}|[\w.]*(?i:user|mail)\w*)\s*,\s*(?=["'])""",
    re.X,
)
_COMMA = lazy_regex(r" ?,")
_CLOSED_BRACKETS = lazy_regex(r"\([^()]*\)|\[[^\[\]]*\]")
_IN_CALL = lazy_regex(
    r"""[\w>!]\([^()\[\]{}]*$ | \bdefine[ ]\($
    | (?:^|\n)[ \t]*(?:set|config|default)\w*[ ]:?$  # calls without brackets
    | (?:^|\n)[ \t]*[a-z]\w+[ ](?:"[^"\n]*",[ ])+$""",
    re.X,
)
_OPENS_PAIR = lazy_regex(r"[({\[]\s*:?$")
_CLOSES_PAIR = lazy_regex(rf"\s*(?:<<)?(?:{STRING})(?:>>)?\s*[)}}\]]")
# Methods that give their argument to what they are called on, or compare the two.
_GIVES = r"""(?i:
    fill|type|type_?text|(?:send|press)_?(?:keys|sequentially)|set|set_?(?:value|text)|val|assign
    |(?:content_?)?equals?\w*|eq|compare\w*|to_?(?:be|equal)|is_?equal_?to|(?:then_?|mock_?)?return\w*|or_?else
)"""
_GIVING_METHOD = lazy_regex(_GIVES, re.X)
_CHAINED = lazy_regex(
    rf"""(?:\(\))?[)\]]{{0,3}}
    (?: (?:\s*\.\w+\(\)){{0,3}}\s*(?:\.|->){_GIVES}\(  # find("#password").clear().fill("x")
      | (?<=\))(?:\.\w+)?[ ]*(?:[=!]==?|=(?!>))        # find("#password").value = "x"
    )""",
    re.X,
)
_OPENS_CALL = lazy_regex(rf"""[ ]?\(|\)?[ ]?\{{(?=[ ]?(?:{STRING})[ ]?\}})""")  # a block of one string is like a call
_SETTER = lazy_regex(r"set|with|(?i:(?!get).*(?:password|secret|api_?key|pw$))")
_RETURNS = lazy_regex(
    r"""(?:[ ]get)?\((?:self)?\)(?:[ ]?(?:->|:)[ ]?[\w&'?]+|[ ]\w+)?  # no parameters, and maybe a type
    (?: [ ]?[:{]\s*return[ ] | [ ]=>?[ ] )
    | [ ]by[ ]lazy(?=[ ]\{)""",
    re.X,
)
_TYPES_INTO = lazy_regex(r"\b(?:type|fill)\([^,]*$")
_ENDS_TARGET = lazy_regex(r"(?:/i?)?\)*, ?")


def login(mention: Mention) -> Iterable[Span] | None:
    """`auth=("app", "x")`: a user's name, then the password."""
    if _LOGS_IN.search(mention.name) and (user := mention.match(_USER_FIRST)):
        return replace(mention, level=Secrecy.ANY).in_expression(user.end())
    return None


def argument(mention: Mention) -> Iterable[Span] | None:
    """`define("DB_PASSWORD", "x")`, `option("--password", type=str, default="x")` and the pair `("password", "x")`."""
    comma = mention.match(_COMMA)
    return _later_arguments(mention, comma.end()) if comma else None


def method(mention: Mention) -> Iterable[Span] | None:
    """`find("#password").fill("x")`, and `fill(find("#password"), "x")`."""
    chained = mention.match(_CHAINED) or (_TYPES_INTO.search(mention.before) and mention.match(_ENDS_TARGET))
    sure = mention.is_unmistakable or mention.quoted
    return mention.doubted_unless(sure).in_expression(chained.end()) if chained else None


def getter(mention: Mention) -> Iterable[Span] | None:
    """`getPassword() { return "x" }`"""
    body = mention.match(_RETURNS)
    return mention.doubted_unless(mention.is_unmistakable).in_expression(body.end()) if body else None


def call(mention: Mention) -> Iterable[Span] | None:
    """`setPassword("x")`, `password.equals("x")` and `password { "x" }`."""
    if mention.quoted or not (opened := mention.match(_OPENS_CALL)):
        return None
    receiver, _, function = mention.name.rpartition(".")
    if _GIVING_METHOD.fullmatch(function):
        mention = replace(mention, name=receiver, level=secrecy_of(receiver))
        sure = mention.is_unmistakable
    else:
        sure = bool(_SETTER.match(function)) or mention.name.lower().endswith(".token") or "{" in opened[0]
    return mention.doubted_unless(sure).in_expression(opened.end())


def _later_arguments(mention: Mention, start: int) -> Iterator[Span]:
    is_label = mention.quoted or mention.before.endswith(":")
    for place, item in enumerate(islice(items(mention.text, start), _MAX_ARGUMENTS)):
        if keyword := KEYWORD.match(mention.text, item):
            if is_label and holds_value(keyword["key"]):
                yield from mention.in_expression(keyword.end())
        elif place == 0 and (is_label or mention.name.isupper() or mention.is_unmistakable):
            yield from _next_argument(mention, item)
        elif place == 1 and mention.name.endswith(">"):
            yield from mention.in_expression(item)  # option("--password <value>", "Its description", "x")


def _next_argument(mention: Mention, start: int) -> Iterator[Span]:
    """It is the value in a call or a pair, but not in a list of fields."""
    text = mention.text
    earlier = _CLOSED_BRACKETS.sub("", text[max(0, mention.start - LOOK_AROUND) : mention.start])
    in_call = _IN_CALL.search(earlier)
    if not (in_call or (_OPENS_PAIR.search(earlier) and _CLOSES_PAIR.match(text, start))):
        return
    if mention.name.isupper():
        yield from mention.in_expression(start)
        return
    for span in mention.at_most(Secrecy.ONE_WORD).in_expression(start):
        value = text[span[0] : span[1]]
        is_field = is_wordlike(value) and (secrecy_of(value) or any(map(is_attribute, words_of(value))))
        if not (is_attribute(value) or re.fullmatch(r"--?[a-z][\w-]*", value) or (is_field and not in_call)):
            yield span
