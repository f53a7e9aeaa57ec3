"""Predicts type and scope in one repository: by rules at first, then by a model that has never seen the future."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.words import words
from commitwright.classify import linear
from commitwright.classify.features import Features, features
from commitwright.classify.rules import intent_of, main_file, only_new_code
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.style import Style
from commitwright.history.context import Context

MIN_LABELS = 20

_YOUNG = 200
_HALF_LIFE = 600
_MODELS_KEPT = 4


def usable_model(folder: Path, window: Sequence[str], convention: str, commits: int) -> Path | None:
    """A model fitted at one of the newest ancestors, when the index held at least half the commits it does now."""
    for path in sorted(folder.glob(f"model_{convention}_*_*_*.sqlite")):
        base, labels, indexed = _about(path)
        if base in window[: min(max(labels // 4, 5), 50)] and 2 * indexed >= commits:
            return path
    return None


def fit_model(
    folder: Path,
    base: str,
    convention: str,
    commits: int,
    headers: Mapping[int, Header],
    features: Mapping[int, Features],
) -> Path:
    """`headers` is ordered newest first."""
    samples = [
        linear.Sample(features[row], header.type, header.scope, 0.2 + 1.5 * 0.5 ** (age / _HALF_LIFE))
        for age, (row, header) in enumerate(headers.items())
    ]
    path = folder / f"model_{convention}_{base}_{len(samples)}_{commits}.sqlite"
    # Several are kept, because worktrees and branches take turns.
    for old in sorted(folder.glob("model_*.sqlite"), key=lambda model: model.stat().st_mtime)[: 1 - _MODELS_KEPT]:
        old.unlink(missing_ok=True)
    linear.fit(samples, path)
    return path


def _about(model: Path) -> tuple[str, int, int]:
    """The commit it was fitted at, the number of its labels, and the number of commits then indexed."""
    base, labels, indexed = model.stem.split("_")[2:]
    return base, int(labels), int(indexed)


def label_of(style: Style, subject: str) -> Header | None:
    header = style.parse(subject) if style.convention != "free" and style.follows(subject) else None
    return header if header and (not style.types or header.type in style.types) else None


def with_labels(context: Context, change: Change, part: Change, author: str, model: Path | None) -> Context:
    """Adds the types and scopes that the style allows and the change bears out: the model's, then the rules'."""
    style = context.style
    shown = evidence(tuple(file for file in part if not file.by_tool), *(file.path for file in change))
    neighbours = [header for precedent in context.same_files if (header := label_of(style, precedent.message))]
    area = PurePosixPath(main_file(change).path).stem
    by_rule = CONVENTIONS[style.convention].default_type(intent_of(change), area)
    mentioned = [scope for scope in style.scopes if set(words(scope)) <= set(words(main_file(change).path))]
    if model:
        (guess,) = linear.predict(model, [features(change, author, part)])
        # A young model has not met every type yet, and paths leave no doubt about these.
        if by_rule in ("docs", "test", "ci") and by_rule not in guess.types and _about(model)[1] < _YOUNG:
            guess = replace(guess, types=[by_rule, *guess.types])
        if guess.types[0] == "docs" and only_new_code(part):
            guess = replace(guess, types=[by_rule, *guess.types[1:]])
    else:
        components = [header.type for header in neighbours] if style.convention == "component" else []
        guess = linear.Guess(components, [*(header.scope for header in neighbours), *mentioned])
    types = [*guess.types, by_rule, *style.types]
    if style.types:
        types = list(filter(None, map(style.listed_type, types)))
    if style.type_synonyms:
        shown += "\n".join(["", *style.types]).lower()  # `:white_check_mark: test` names nothing in the change
    scopes = [scope for scope in (*guess.scopes, "", *mentioned, area, *style.scopes) if allows_scope(style, scope)]

    def borne_out(labels: list[str]) -> tuple[str, ...]:
        return tuple(label for label in dict.fromkeys(labels) if not ungrounded(label.strip(":"), shown))[:3]

    return replace(context, types=borne_out(types) or (by_rule,), scopes=borne_out(scopes) or tuple(scopes[:1]))
