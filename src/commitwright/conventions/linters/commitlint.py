"""What commitlint says of a message. A rule is named for a part of the message and a test of it: `scope-case`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from commitwright.conventions.linters import Finding
from commitwright.conventions.linters.cases import has_case
from commitwright.conventions.linters.parts import URL, code_units, split
from commitwright.patterns import lazy_regex

_ERROR = 2

_SKIP_CI = r"(?i:[\[(](?:skip|ci)[-\s](?:ci|skip)[\])])"
_VERSION = r"v?\d+\.\d+\.\d+(?:-[\w.-]+)?(?:\+[\w.-]+)?"
_IGNORED = lazy_regex(
    "|".join(
        (
            r"(?m:^Merge (?:pull request|branch |tag |.* into ))",
            r"^(?:Merge remote-tracking branch|Merged .*in(?:to)? |Merged PR .*: )",
            r"^(?:Automatic merge|Auto-merged .* into )",
            r"^(?:[Rr]evert |[Rr]eapply |amend!|fixup!|squash!)",
            rf"^(?:chore(?:\([^)\n]+\))?:)?(?:[ \t]|{_SKIP_CI})*{_VERSION}(?:[ \t]|{_SKIP_CI})*(?:\n|$)",
        )
    )
)
"""The messages that git, a forge or a release tool words."""

_BREAKING_HEADER = lazy_regex(r"\w*(?:\(.*\))?!: ", re.ASCII)
_GITMOJI = lazy_regex(r"(?::\w*:|[\u2194-\u2bff\ufe0f\U0001f000-\U0001faff])\s")
"""Any emoji or code, since gitmoji's own list grows."""
_SCOPE_DELIMITERS = ("/", "\\", ",")


class Rule(NamedTuple):
    level: int
    always: bool
    value: Any


class _Input(NamedTuple):
    part: str
    parts: Mapping[str, str]
    always: bool
    value: Any

    @property
    def text(self) -> str:
        return self.parts[self.part]


def choices(value: Any) -> list[str]:
    """The cases or names that a rule lists, in whichever of its three forms."""
    if isinstance(value, dict):
        return list(value.get("scopes") or value.get("cases") or ())
    return [value] if isinstance(value, str) else list(value or ())


def _segments(given: _Input) -> list[str]:
    if given.part != "scope":
        return [given.text]
    own = given.value.get("delimiters") if isinstance(given.value, dict) else None
    return re.split(
        "|".join(", ?" if mark == "," else re.escape(mark) for mark in own or _SCOPE_DELIMITERS), given.text
    )


def _case(given: _Input) -> bool | None:
    first = given.text[:1]
    exempt = {"subject": first.lower() == first.upper(), "header": not (first.isascii() and first.isalpha())}
    if not first or exempt.get(given.part):
        return None
    return any(all(has_case(segment, case) for segment in _segments(given)) for case in choices(given.value))


def _enum(given: _Input) -> bool | None:
    names = choices(given.value)
    if not given.text or (given.part == "scope" and not names):
        return None
    return given.text in names or (all if given.always else any)(segment in names for segment in _segments(given))


def _full_stop(given: _Input) -> bool | None:
    text = given.parts["header"] if given.part == "subject" else given.text
    if not text or (given.part == "subject" and text.find(":") == len(text) - 1):
        return None
    return text[-1] == (given.value or ".") and not (given.part == "subject" and text.endswith("..."))


def _leading_blank(given: _Input) -> bool | None:
    if not given.text:
        return None
    lines = given.parts["message"].split("\n")
    return not lines[1 if given.part == "body" else lines.index(given.text.partition("\n")[0]) - 1]


def _signed_off(given: _Input) -> bool:
    lines = [line for line in given.text.split("\n") if line and not line.startswith(("#", "(cherry picked from "))]
    return any(line.startswith(given.value or "") for line in lines[-1:])


def _has_trailer(given: _Input) -> bool | None:
    """Which lines git takes for trailers depends on its settings, so only a missing one is certain."""
    return f"\n{given.value or ''}" in given.text if given.always else None


def _marks_agree(given: _Input) -> bool:
    in_footer = re.search(r"(?m)^BREAKING[ -]CHANGE:", given.parts["footer"])
    return bool(_BREAKING_HEADER.match(given.parts["header"])) == bool(in_footer)


def _regardless(test: Callable[[str, Any], bool]) -> Callable[[_Input], bool | None]:
    """For the rules that mean the same under "never" as under "always"."""
    return lambda given: test(given.text, given.value or 0) == given.always if given.text else None


def _lines_fit(text: str, limit: int) -> bool:
    return all(len(code_units(line)) <= limit or URL.search(line) for line in text.split("\n"))


# Each test says whether its statement is true of the message, or None where the rule does not apply.
_TESTS: dict[str, tuple[Callable[[_Input], bool | None], str]] = {
    "case": (_case, "be in {}"),
    "empty": (lambda given: not given.text, "be empty"),
    "enum": (_enum, "be one of {}"),
    "exclamation-mark": (lambda given: bool(_BREAKING_HEADER.match(given.parts["header"])), "follow a '!:'"),
    "full-stop": (_full_stop, "end with a full stop"),
    "leading-blank": (_leading_blank, "follow a blank line"),
    "max-length": (_regardless(lambda text, limit: len(code_units(text)) <= limit), "have at most {} characters"),
    "max-line-length": (_regardless(_lines_fit), "have lines of at most {} characters"),
    "min-length": (_regardless(lambda text, limit: len(code_units(text)) >= limit), "have at least {} characters"),
    "trim": (_regardless(lambda text, _: text == text.strip()), "have no space at either end"),
    "breaking-change-exclamation-mark": (_marks_agree, "have both '!:' and a BREAKING CHANGE footer, or neither"),
    "signed-off-by": (_signed_off, "end with a '{}' line"),
    "trailer-exists": (_has_trailer, "have a '{}' trailer"),
    "start-with-gitmoji": (lambda given: bool(_GITMOJI.search(given.text)), "have a gitmoji"),
}
_PARTS = ("header", "type", "scope", "subject", "body", "footer", "references")


def part_and_test(name: str) -> tuple[str, str] | None:
    """None for a rule that is not known here, such as a plugin's."""
    part, _, test = name.partition("-")
    part, test = (part, test) if part in _PARTS else ("message", name)
    return (part, test) if test in _TESTS else None


@dataclass(frozen=True)
class Commitlint:
    rules: Mapping[str, Rule]
    """Those that are switched on."""
    parser_options: Mapping[str, Any]
    default_ignores: bool

    def lint(self, message: str, comment: str | None) -> list[Finding]:
        if self.default_ignores and _IGNORED.search(message):
            return []
        parts = split(message, comment, self.parser_options)
        if not any(parts[part].strip() for part in ("header", "body", "footer")):
            return []  # git refuses an empty message itself
        return [Finding(text, self.rules[name].level == _ERROR) for name, text in self.broken(parts).items()]

    def broken(self, parts: Mapping[str, str]) -> dict[str, str]:
        """What each broken rule demands. Rules about a part that is not given are left out."""
        found = {}
        for name, (_, always, value) in self.rules.items():
            if (known := part_and_test(name)) and known[0] in parts:
                part, (test, demand) = known[0], _TESTS[known[1]]
                if test(_Input(part, parts, always, value)) not in (always, None):
                    listed = ", ".join(choices(value)) if isinstance(value, list | dict) else value
                    shown = f" '{parts[part]}'" if part in ("type", "scope") and parts[part] else ""
                    found[name] = f"the {part}{shown} should {'' if always else 'not '}{demand.format(listed)} [{name}]"
        return found
