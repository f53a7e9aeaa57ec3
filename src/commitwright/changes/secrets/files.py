"""What an unquoted word is in a file, judged by its path."""

from typing import Literal

from commitwright.patterns import lazy_regex

Syntax = Literal["code", "data", "prose"]
"""An unquoted word is a variable in code, and a value in data. In prose it is a value where it ends the sentence."""

_CODE = lazy_regex(
    r"\.(?:[cm]?[jt]sx?|vue|svelte|astro|coffee|pyi?|rb|php|pl|pm|go|rs|java|kts?|scala|groovy|gradle|cs|fs|vb|swift|mm?"
    r"|[ch](?:c|h|pp|xx)?|dart|exs?|erl|hs|ml|clj[sc]?|el|lisp|lua|r|jl|nim|zig|sql|tf|hcl|nix|bicep|proto|graphql"
    r"|s?css|less|sol|pas|snap)$"
)
_PROSE = lazy_regex(r"^$|\.(?:mdx?|rst|adoc|txt|html?|ngdoc|tex|po|[1-9])$")
_TRANSLATION = lazy_regex(r"(?:^|/)(?:locales?|i18n|l10n|lang|translations?)/|(?:^|/)messages\w*\.properties$")


def is_translation(path: str) -> bool:
    return bool(_TRANSLATION.search(path.lower()))


def syntax_of(path: str) -> Syntax:
    return "code" if _CODE.search(path.lower()) else "prose" if _PROSE.search(path.lower()) else "data"
