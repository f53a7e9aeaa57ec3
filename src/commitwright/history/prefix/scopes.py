"""The candidates for a change's scope or component. Each is tied to the change by its paths or its lines."""

import posixpath
from collections.abc import Sequence

from commitwright.changes.diff import Change
from commitwright.history.prefix.derivations import derive, parts_of, tokens, usual_spellings
from commitwright.history.prefix.traits import focus_of, is_named
from commitwright.history.prefix.votes import Ballot, Example, Weights, log_share, positions, product, scarcity
from commitwright.history.prefix.weights import Evidence

_DERIVED_BY = ("recent", "near", "author", "same type", "first use", "scoped")
_DERIVED_KEYS = [f"{scale}derived {name}" for name in (*_DERIVED_BY, "other file") for scale in ("", "log ")]
_MAX_DERIVATIONS = 40
_MAX_FILES_DERIVED = 3


def scope_candidates(excerpt: Change, examples: Sequence[Example], weights: Weights, kind: str) -> dict[str, Evidence]:
    """`kind` is the type that the scope has to go with. The empty scope is always a candidate."""
    voters = positions([example.scope] for example in examples)
    same_type = product([example.type == kind for example in examples], weights["recent"])
    weights = weights | {
        "same type": same_type,
        "same type near": product(same_type, weights["near"]),
        "same type author": product(same_type, weights["author"]),
        "same type alike": product(same_type, weights["alike"]),
    }
    ballot = Ballot(weights)
    focus = focus_of(excerpt)
    sizes = [(1 + file.additions + file.deletions) ** 0.5 for file in focus]
    shares = {file.path: size / sum(sizes) for file, size in zip(focus, sizes, strict=True)}
    # How scopes were made when they were new says most about the next new one.
    first_uses = {found[-1] for scope, found in voters.items() if scope}
    is_first = [float(index in first_uses) for index in range(len(examples))]
    scoped = product([bool(example.scope) for example in examples], weights["recent"])
    derived = _derived(list(shares), examples, weights | {"first use": is_first, "scoped": scoped})
    path_words = {file.path: tokens(file.path) for file in excerpt}
    pieces = [f"/{posixpath.splitext(path)[0].lower()}/" for path in shares]
    main = focus[0].path
    stem_words = tokens(posixpath.basename(main).partition(".")[0])
    edited = tokens("\n".join(line for file in focus for line in (*file.added, *file.removed)))
    aliases = _aliases(list(shares), examples)

    candidates = {}
    for scope in dict.fromkeys(["", *derived, *voters]):
        own, words = voters.get(scope, []), tokens(scope)
        named = [path for path, found in path_words.items() if words and words <= found]
        # A module's name among the lines is only a use of that module. A topic, such as `ssr`, is a tie.
        topic = 2 * sum(examples[index].traits.names_a_path for index in own) <= len(own)
        in_lines = bool(words) and words <= edited
        if scope and not (scope in derived or named or scope in aliases or (topic and in_lines)):
            continue
        candidates[scope] = ballot.evidence(own) | {
            **dict.fromkeys(_DERIVED_KEYS, 0.0),
            **derived.get(scope, {}),
            "none": not scope,
            "unseen": not own,
            "topic": bool(scope and own) and topic,
            "alias": scope in aliases,
            "in lines": in_lines,
            "in a path as it is": any(f"/{scope.lower()}/" in path for path in pieces) and bool(scope),
            "in a path": bool(named),
            "in the main path": main in named,
            "in the main name": is_named(scope, stem_words),
            "in the main path's words": len(words) / len(path_words[main]) if main in named else 0,
            "edits covered": sum(shares.get(path, 0) for path in named),
            "files covered": len(named) / len(excerpt),
            "spread": 1 - shares[main],
            "few examples": scarcity(examples),
        }
    return candidates


def _derived(paths: Sequence[str], examples: Sequence[Example], weights: Weights) -> dict[str, Evidence]:
    """What the project's derivations make of the paths, and the share of examples that used the best of them."""
    users = positions(example.traits.derivations if example.scope else () for example in examples)
    ballot = Ballot(weights)
    found: dict[str, Evidence] = {}

    def note(scope: str, name: str, share: float) -> None:
        if scope and share >= (evidence := found.setdefault(scope, {})).get(f"derived {name}", 0):
            evidence |= {f"derived {name}": share, f"log derived {name}": log_share(share)}

    parts, others = parts_of(paths), [parts_of([path]) for path in paths[1:_MAX_FILES_DERIVED]]
    for derivation in usual_spellings({name: len(found) for name, found in users.items()})[:_MAX_DERIVATIONS]:
        if scope := derive(derivation, parts):
            for name in _DERIVED_BY:
                note(scope, name, ballot.share(name, users[derivation]))
        for other in others:
            note(derive(derivation, other), "other file", ballot.share("recent", users[derivation]))
    return found


def _aliases(paths: Sequence[str], examples: Sequence[Example]) -> set[str]:
    """What these files were called before, and what several files of their folders were.

    A scope that named one of its commit's paths belongs to that path, and not to the files that changed with it.
    """
    folders = {posixpath.dirname(path) for path in paths} - {""}
    wanted = set(paths)
    found: set[str] = set()
    siblings: dict[str, set[str]] = {}
    for example in examples:
        if example.scope and not example.traits.names_a_path:
            files = example.traits.files
            if not wanted.isdisjoint(files):
                found.add(example.scope)
            elif files[0].rpartition("/")[0] in folders:
                siblings.setdefault(example.scope, set()).add(files[0])
    return found | {scope for scope, files in siblings.items() if len(files) > 1}
