"""How likely each word is to be in the subject that a maintainer would write."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.systems.draft import trees
from commitwright.systems.draft.view import View

_TOKEN = re.compile(r"[a-z0-9]+")
_ROLES = ("source", "test", "docs")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
# Code spans, strings, calls, keys and members.
_SETTINGS = (r"`([^`\n]{1,40})`", r"""["']([^"'\n]{1,80})["']""", r"\b(\w+)\(", r"\b(\w+)\??:", r"\.(\w+)")
_SENTENCE = re.compile(r" [a-z]+ [a-z]+ [a-z]+ ")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(tokens("\n".join(texts)))


def stem_of(token: str) -> str:
    return _ENDING.sub("", token)


class Salience:
    def __init__(self, view: View, forest: list[Any]) -> None:
        self._forest, self._context = forest, view.context
        self._known: dict[str, float] = {}
        core, others = view.core, [file for file in view.files if file not in view.core]
        added, removed = (_count(line for file in core for line in file.lines(sign)) for sign in "+-")
        style = view.context.style
        similar: Counter[str] = Counter()
        for precedent in view.context.similar:
            similar.update(dict.fromkeys(tokens(style.subject_of(precedent.message)), precedent.similarity))
        lines = [line for file in view.files for line in file.added + file.removed]
        edited = "\n".join(lines)
        names = [file.path.rpartition("/")[2] for file in view.files]
        self._sources = [
            added,
            removed,
            added - removed,
            removed - added,
            _count(line for file in core for line in file.lines(" ")),
            _count(line for file in others for line in file.added),
            Counter(words("\n".join(line for file in core for line in file.added + file.removed))),
            Counter(token for file in view.files for token in set(tokens(" ".join(file.added + file.removed)))),
            _count(file.path for file in view.files),
            Counter({*tokens(view.area), *words(view.area)}),
            _count(view.places),
            _count(view.titles),
            _count(view.comments),
            _count(view.headings),
            _count(view.defined),
            _count(line for file in view.having("changelog") for line in file.added),
            _count(view.context.scopes[:1] + view.context.types[:1]),
            similar,
            _count(style.subject_of(precedent.message) for precedent in view.context.same_files),
            *(_count(re.findall(setting, edited)) for setting in _SETTINGS),
            _count(filter(_SENTENCE.search, lines)),
            Counter(word for name in names for word in {*tokens(name), *words(name)}),
            _count(file.path for file in view.files if file.status != "modified"),
        ]
        self._recent = _count(map(style.subject_of, view.context.recent))
        self._order = {token: place for place, token in enumerate(added + removed)}
        everywhere = _count([edited])
        self._shares = [
            (counts, counts.total() + 1)
            for counts in (added + removed, self._sources[2] + self._sources[3], everywhere)
        ]
        self._stems: Counter[str] = Counter()
        for token, count in (everywhere + self._sources[6]).items():
            self._stems[stem_of(token)] += count
        self._stem_total = self._stems.total() + 1
        self._parts = {name.lower(): words(name) for names in view.edited_names for name in names}
        self.change = [
            len(added | removed),
            len(view.change),
            len(view.titles),
            added.total() / (added.total() + removed.total() + 1),
            *(view.main.role == role for role in _ROLES),
        ]

    @property
    def vocabulary(self) -> list[str]:
        """Every word of the change and its precedents."""
        return sorted(set().union(*self._sources))

    def features(self, token: str) -> list[float]:
        size = self._context.commits + 1
        parts = self._parts.get(token) or [token]
        seen = [self._context.vocabulary.get(part, {}) for part in parts]
        in_changes = min(max(fields.get("lines", 0), fields.get("paths", 0)) for fields in seen)
        in_subjects, echoed = (min(fields.get(name, 0) for fields in seen) for name in ("subject", "echo"))
        counts, stem = [source.get(token, 0) for source in self._sources], stem_of(token)
        return [
            *counts,
            len(counts) - counts.count(0),
            *(source[token] / total for source, total in self._shares),
            self._stems[stem],
            self._stems[stem] / self._stem_total,
            stem != token,
            self._order.get(token, -1),
            self._recent[token],
            *self.change,
            in_changes / size,
            in_subjects / size,
            (echoed + 0.1) / (in_changes + 2),
            len(parts),
            len(token),
            token.isdigit(),
            verb_of(token) is not None,
        ]

    def of_token(self, token: str) -> float:
        if token not in self._known:
            self._known[token] = 1 / (1 + math.exp(-trees.total(self._forest, self.features(token))))
        return self._known[token]

    def of_text(self, text: str) -> float:
        return max(map(self.of_token, tokens(text)), default=0.0)
