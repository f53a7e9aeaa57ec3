"""Reads a commitlint configuration: its rules, and the style in which a suggestion obeys them."""

from typing import Any

from commitwright.conventions import angular, gitmoji
from commitwright.conventions.linters.commitlint import Commitlint, Rule, choices, part_and_test
from commitwright.conventions.linters.parts import DEFAULT_OPTIONS, code_units
from commitwright.conventions.synonyms import meaning
from commitwright.settings.files import MIN_LINE_LIMIT, checked
from commitwright.settings.linters.config import Config
from commitwright.settings.linters.presets import PARSERS, PRESETS

_MAX_LENGTH = 1000  # a limit may be infinite
# gitmoji's list has these with a variation selector, and its rule accepts them in no other form.
_EMOJI = {"build": "📦\ufe0f", "perf": "⚡\ufe0f", "revert": "⏪\ufe0f"}


def read(file: str, config: Any) -> Config:
    names = choices(config.get("extends"))
    layers = [*map(_preset, names), config]
    written = {name: rule for layer in layers for name, rule in (layer.get("rules") or {}).items()}
    rules = {name: _rule(*rule) for name, rule in written.items() if part_and_test(name) and rule[0]}
    parser: Any = {}
    for own in (layer["parserPreset"] for layer in layers if "parserPreset" in layer):
        # Options add up, while a parser that is named replaces them or is replaced.
        own = own.get("parserOpts", own) if isinstance(own, dict) else own
        parser = parser | own if isinstance(parser, dict) and isinstance(own, dict) else own
    options = PARSERS.get(parser) if isinstance(parser, str) else parser
    linter = Commitlint(rules, DEFAULT_OPTIONS | (options or {}), config.get("defaultIgnores") is not False)
    # A preset or parser that is not known here may ignore messages, or split them elsewhere.
    unknown = [name for name in names if name not in PRESETS]
    unknown += [parser] if options is None else [key for key in options if key not in DEFAULT_OPTIONS]
    if unknown:
        return Config(file, _style(linter), linter, f"it uses {unknown[0]}, which is not known here")
    return Config(file, _style(linter), linter)


def _preset(name: str) -> dict[str, Any]:
    """For one that is not known, the known one that its name suggests."""
    alike = (preset for known, preset in PRESETS.items() if known.rpartition("-")[2] in name and "scopes" not in known)
    return PRESETS.get(name) or next(alike, {})


def _rule(level: int, when: str = "always", value: Any = None) -> Rule:
    if isinstance(value, list | dict) and not all(isinstance(choice, str) for choice in choices(value)):
        raise ValueError("a rule lists something other than names")
    return Rule(level, when != "never", value)


def _style(linter: Commitlint) -> dict[str, Any]:
    """Found by trying samples on the rules. The header's pattern is never run, since it might not end."""

    def rule(name: str, always: bool = True) -> Any:
        found = linter.rules.get(name)
        return (found.value or True) if found and found.always == always else None

    def listed(name: str) -> list[str]:
        return choices(linter.rules[name].value) if rule(name) else []

    def passes(name: str, text: str) -> bool:
        return name not in linter.broken({name.partition("-")[0]: text, "header": text, "footer": ""})

    style: dict[str, Any] = {}
    spellings = (spell(kind) for spell in (str.lower, str.capitalize, str.upper) for kind in angular.TYPES)
    types = [kind for kind in listed("type-enum") or spellings if not linter.broken({"type": kind})]
    if not rule("type-enum"):
        types = types[: len(angular.TYPES)] if rule("type-enum", False) or "fix" not in types else []
    if rule("start-with-gitmoji"):
        types = [f"{_emoji(meaning(kind))} {kind}" for kind in types or angular.TYPES]
    scopes = [scope for scope in listed("scope-enum") if not linter.broken({"scope": scope})]
    style |= checked({key: names for key, names in (("types", types), ("scopes", scopes)) if names}, "its rules")
    needs_prefix = any(rule(f"{part}-empty", False) for part in ("type", "scope", "subject"))
    pattern = linter.parser_options["headerPattern"]
    if (types or scopes or needs_prefix) and ":" in pattern:
        style |= {"convention": "angular", "type_synonyms": bool(types)}
        parses_mark = "!" in pattern or not needs_prefix
        style["breaking_mark"] = parses_mark and not rule("subject-exclamation-mark", False)

    limits = [rule("header-max-length")]
    if subject_limit := rule("subject-max-length"):
        limits.append(subject_limit + min(map(len, types or angular.TYPES)) + len(": "))
    if any(limits):
        for_emoji = max((len(code_units(kind)) - len(kind) for kind in types), default=0)
        style["max_length"] = int(min(max(min(filter(None, limits)) - for_emoji, MIN_LINE_LIMIT), _MAX_LENGTH))
    if "scope-empty" in linter.rules:
        style["scope_use"] = "forbidden" if rule("scope-empty") else "required"
    if passes("scope-case", "parser") and not passes("scope-case", "Parser"):
        style["lower_scope"] = True
    if passes("subject-case", "Add it") != passes("subject-case", "add it"):
        style["capitalised"] = passes("subject-case", "Add it")
        style["strict_case"] = "first" if style["capitalised"] or passes("subject-case", "add JSON") else "all"
    for name in linter.rules.keys() & {"subject-full-stop", "header-full-stop"}:
        style["full_stop"] = linter.rules[name].always
    return style


def _emoji(intent: str) -> str:
    return _EMOJI.get(intent) or gitmoji.emoji_for(intent)
