"""The ways in which a project can make a scope out of the changed paths."""

import os.path
from collections.abc import Callable, Mapping, Sequence

from commitwright.patterns import lazy_regex

_MAX_DEPTH = 4
_MAX_DROPPED = 2
_TEST_AFFIX = lazy_regex(r"^test_|_test$")
_BOUNDARY = lazy_regex(r"[_-]|(?<=[a-z0-9])(?=[A-Z])")
_NAMESPACE = lazy_regex(r"@(?:[\w.-]+/)?")
_USABLE = lazy_regex(r"[\w.@$/+-]{1,50}")
_TOKEN = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\x00-\x7f\W]+")

_SPELLINGS: dict[str, Callable[[str], str]] = {
    "same": str,
    "lower": str.lower,
    "kebab": lambda name: _BOUNDARY.sub("-", name).strip("-").lower(),
    "snake": lambda name: _BOUNDARY.sub("_", name).strip("_").lower(),
    "capital": lambda name: name[:1].upper() + name[1:],
    "pascal": lambda name: "".join(word[:1].upper() + word[1:] for word in _BOUNDARY.split(name)),
    "upper": str.upper,
    "tail": lambda name: _BOUNDARY.split(name, 1)[-1],  # `legacy` for plugin-legacy
}


def parts_of(paths: Sequence[str]) -> dict[str, str]:
    """The pieces of a change's paths that could be its scope, by where they come from. The main file is first."""
    *folders, name = paths[0].split("/")
    stem = _TEST_AFFIX.sub("", name.lstrip(".").partition(".")[0])
    parts = {"name": name, "stem": stem, "path": paths[0]}
    common = os.path.commonprefix([path.split("/")[:-1] for path in paths])  # noqa: RUF071 (these are lists)
    for source, chain in (("main", folders), ("common", common)):
        for height, folder in enumerate(chain[:-3:-1]):
            parts[f"{source}[-{height + 1}]"] = folder
        for start in range(min(len(chain), _MAX_DROPPED + 1)):
            parts[f"{source}[{start}:]"] = "/".join(chain[start:])
            for end in range(start + 1, min(len(chain), _MAX_DEPTH) + 1):
                parts[f"{source}[{start}:{end}]"] = "/".join(chain[start:end])
    for start in range(min(len(folders), _MAX_DROPPED + 1)):
        parts[f"main[{start}:]/stem"] = "/".join([*folders[start:], stem])
    return parts


def derivations_of(scope: str, parts: Mapping[str, str]) -> list[str]:
    """Every derivation that gives this scope, written as its part, its spelling and a package's namespace."""
    namespaces = dict.fromkeys(("@", found[0]) if (found := _NAMESPACE.match(scope)) else [""])
    return [
        f"{part} {spelling} {namespace}"
        for part, text in parts.items()
        if tokens(text) & tokens(scope) or text.lower() == scope.lower()
        for spelling, spell in _SPELLINGS.items()
        for namespace in namespaces
        if namespace + spell(text) == scope and (spelling != "tail" or spell(text) != text)
    ]


def derive(derivation: str, parts: Mapping[str, str]) -> str:
    """Empty if the paths lack that part, or if it could not stand in a prefix."""
    part, spelling, namespace = derivation.split(" ")
    name = _SPELLINGS[spelling](parts[part]) if part in parts else ""
    return namespace + name if _USABLE.fullmatch(name) else ""


def usual_spellings(uses: Mapping[str, int]) -> list[str]:
    """The derivations, most used first, with one spelling for each part. A plain name fits many spellings."""
    best: dict[tuple[str, str, bool], str] = {}
    for derivation in sorted(uses, key=lambda derivation: -uses[derivation]):
        part, spelling, namespace = derivation.split(" ")
        best.setdefault((part, namespace, spelling == "tail"), derivation)
    return list(best.values())


def tokens(text: str) -> set[str]:
    """Words without case or plural. Unlike `words`, it keeps the short ones, such as `ci` and `ui`."""
    return {token.lower().removesuffix("s") for token in _TOKEN.findall(text)}
