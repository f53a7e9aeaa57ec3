"""The shared commitlint configurations that are known here. They are programs, so their rules cannot be read."""

from typing import Any

from commitwright.conventions import angular

_WITH_BREAKING_MARK = r"^(\w*)(?:\((.*)\))?!?: (.*)$"
_AFTER_EMOJI = (
    r"^(?::\w*:|[#*\d]?[^\0-\x7f]+)(?u:\s)(\w*)(?:\((.*)\))?!?:(?u:\s)"
    r"([^#]*\S)(?:\s\(?#\d*\)?)?$"  # an issue's number may stand only at the end
)
PARSERS: dict[str, dict[str, Any]] = {
    "conventional-changelog-angular": {},
    "conventional-changelog-conventionalcommits": {
        "headerPattern": _WITH_BREAKING_MARK,
        "noteKeywords": ["BREAKING CHANGE", "BREAKING-CHANGE"],
    },
}

_TYPES = [*angular.TYPES, "revert"]
_COMMON = {
    "type-empty": [2, "never"],
    "type-case": [2, "always", "lower-case"],
    "subject-empty": [2, "never"],
    "subject-full-stop": [2, "never", "."],
    "header-max-length": [2, "always", 100],
    "body-leading-blank": [1, "always"],
    "footer-leading-blank": [1, "always"],
}
_NO_CAPITAL = {"subject-case": [2, "never", ["sentence-case", "start-case", "pascal-case", "upper-case"]]}
_LOWER_SCOPE = {"scope-case": [2, "always", "lower-case"]}

PRESETS: dict[str, dict[str, Any]] = {
    "@commitlint/config-conventional": {
        "parserPreset": "conventional-changelog-conventionalcommits",
        "rules": {
            **_COMMON,
            **_NO_CAPITAL,
            "type-enum": [2, "always", _TYPES],
            "header-trim": [2, "always"],
            "body-max-line-length": [2, "always", 100],
            "footer-max-line-length": [2, "always", 100],
        },
    },
    "@commitlint/config-angular": {
        "parserPreset": {"parserOpts": {"headerPattern": _WITH_BREAKING_MARK}},
        "rules": {
            **_COMMON,
            **_NO_CAPITAL,
            **_LOWER_SCOPE,
            "type-enum": [2, "always", [kind for kind in _TYPES if kind != "chore"]],
            "header-max-length": [2, "always", 72],
            "subject-exclamation-mark": [2, "never"],
        },
    },
    "gitmoji": {
        "parserPreset": {"parserOpts": {"headerPattern": _AFTER_EMOJI}},
        "rules": {
            **_COMMON,
            **_LOWER_SCOPE,
            "type-enum": [2, "always", [*_TYPES, "wip"]],
            "start-with-gitmoji": [2, "always"],
            "body-leading-blank": [2, "always"],
            "footer-leading-blank": [2, "always"],
        },
    },
    # These only list a monorepo's packages as the scopes, which takes a program.
    **{f"@commitlint/config-{tool}-scopes": {"rules": {"scope-enum": [0]}} for tool in ("lerna", "nx", "pnpm")},
}
