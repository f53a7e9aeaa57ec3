"""Estimates each word's salience: the probability that it is in the subject that a maintainer would write.

The estimate comes from the boosted trees in weights.json. They choose what a small model's prompt shows, and tuned
models have learned that choice, so the trees are never refitted.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.engine.small_model.analysis import ChangeAnalysis

Features = dict[str, float]

_TOKEN = re.compile(r"[a-z0-9]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|s|e)$")
_SENTENCE = re.compile(r" [a-z]+ [a-z]+ [a-z]+ ")
# A word that few past changes had is taken to reach the subject once in twenty times.
_PRIOR_SUBJECTS, _PRIOR_CHANGES = 0.1, 2


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def _count(texts: Iterable[str]) -> Counter[str]:
    return Counter(tokens("\n".join(texts)))


def stem_of(token: str) -> str:
    return _ENDING.sub("", token)


def _counts_by_source(analysis: ChangeAnalysis, edited_lines: list[str]) -> dict[str, Counter[str]]:
    """How often each token occurs in each part of the change and of its history. Each key names a feature."""
    files, primary, context = analysis.files, analysis.primary_files, analysis.context
    added, removed = (_count(line for file in primary for line in file.lines(sign)) for sign in "+-")
    similar: Counter[str] = Counter()
    for precedent in context.similar:
        similar.update(dict.fromkeys(tokens(context.style.subject_of(precedent.message)), precedent.similarity))
    edited = "\n".join(edited_lines)
    file_names = [file.path.rpartition("/")[2] for file in files]
    return {
        "in_added_lines": added,
        "in_removed_lines": removed,
        "net_added": added - removed,
        "net_removed": removed - added,
        "in_context_lines": _count(line for file in primary for line in file.lines(" ")),
        "in_added_lines_of_other_files": _count(line for file in files if file not in primary for line in file.added),
        "in_split_identifiers": Counter(
            words("\n".join(line for file in primary for line in file.added + file.removed))
        ),
        "files_with_token": Counter(
            token for file in files for token in set(tokens(" ".join(file.added + file.removed)))
        ),
        "in_paths": _count(file.path for file in files),
        "in_main_topic": Counter({*tokens(analysis.main_topic), *words(analysis.main_topic)}),
        "in_enclosing_names": _count(analysis.enclosing),
        "in_test_titles": _count(analysis.test_titles),
        "in_comments": _count(analysis.comments),
        "in_headings": _count(analysis.headings),
        "in_new_definitions": _count(analysis.new_definitions),
        "in_changelog": _count(line for file in analysis.with_role("changelog") for line in file.added),
        "in_predicted_prefix": _count(context.scopes[:1] + context.types[:1]),
        "in_similar_subjects": similar,
        "in_same_file_subjects": _count(context.style.subject_of(commit.message) for commit in context.same_files),
        "in_code_spans": _count(re.findall(r"`([^`\n]{1,40})`", edited)),
        "in_strings": _count(re.findall(r"""["']([^"'\n]{1,80})["']""", edited)),
        "in_calls": _count(re.findall(r"\b(\w+)\(", edited)),
        "in_keys": _count(re.findall(r"\b(\w+)\??:", edited)),
        "in_members": _count(re.findall(r"\.(\w+)", edited)),
        "in_sentences": _count(filter(_SENTENCE.search, edited_lines)),
        "in_file_names": Counter(word for name in file_names for word in {*tokens(name), *words(name)}),
        "in_added_deleted_or_renamed_paths": _count(file.path for file in files if file.status != "modified"),
    }


class Salience:
    def __init__(self, analysis: ChangeAnalysis) -> None:
        self._context = analysis.context
        self._probabilities: dict[str, float] = {}
        edited_lines = [line for file in analysis.files for line in file.added + file.removed]
        self._counts = counts = _counts_by_source(analysis, edited_lines)
        added, removed, in_all_edits = counts["in_added_lines"], counts["in_removed_lines"], _count(edited_lines)
        self._recent = _count(map(analysis.context.style.subject_of, analysis.context.recent))
        self._first_position = {token: position for position, token in enumerate(added + removed)}
        shares = {
            "share_of_primary_edits": added + removed,
            "share_of_net_edits": counts["net_added"] + counts["net_removed"],
            "share_of_all_edits": in_all_edits,
        }
        self._shares = [(name, source, source.total() + 1) for name, source in shares.items()]
        self._stems: Counter[str] = Counter()
        for token, count in (in_all_edits + counts["in_split_identifiers"]).items():
            self._stems[stem_of(token)] += count
        self._stem_total = self._stems.total() + 1
        self._identifier_parts = {name.lower(): words(name) for names in analysis.edited_names for name in names}
        self._change_features: Features = {
            "distinct_edited_tokens": len(added | removed),
            "changed_files": len(analysis.change),
            "new_test_titles": len(analysis.test_titles),
            "added_share": added.total() / (added.total() + removed.total() + 1),
            "main_file_is_source": analysis.main.role == "source",
            "main_file_is_test": analysis.main.role == "test",
            "main_file_is_docs": analysis.main.role == "docs",
        }

    @property
    def vocabulary(self) -> list[str]:
        """Every word of the change and of the related commits' subjects."""
        return sorted(set().union(*self._counts.values()))

    def _features(self, token: str) -> Features:
        commits = self._context.commits + 1
        parts = self._identifier_parts.get(token) or [token]
        history = [self._context.vocabulary.get(part, {}) for part in parts]
        in_changes = min([max(fields.get("lines", 0), fields.get("paths", 0)) for fields in history])
        in_subjects = min([fields.get("subject", 0) for fields in history])
        in_both = min([fields.get("echo", 0) for fields in history])
        counts, stem = {name: source.get(token, 0) for name, source in self._counts.items()}, stem_of(token)
        return {
            **counts,
            "sources_with_token": len(counts) - list(counts.values()).count(0),
            **{name: source.get(token, 0) / total for name, source, total in self._shares},
            "stem_count": self._stems.get(stem, 0),
            "stem_share": self._stems.get(stem, 0) / self._stem_total,
            "is_inflected": stem != token,
            "first_position": self._first_position.get(token, -1),
            "in_recent_subjects": self._recent.get(token, 0),
            **self._change_features,
            "share_of_past_changes": in_changes / commits,
            "share_of_past_subjects": in_subjects / commits,
            "past_change_to_subject_rate": (in_both + _PRIOR_SUBJECTS) / (in_changes + _PRIOR_CHANGES),
            "identifier_parts": len(parts),
            "length": len(token),
            "is_number": token.isdigit(),
            "is_verb": verb_of(token) is not None,
        }

    def of_token(self, token: str) -> float:
        if token not in self._probabilities:
            self._probabilities[token] = 1 / (1 + math.exp(-_log_odds(self._features(token))))
        return self._probabilities[token]


@lru_cache(maxsize=1)
def salience_of(analysis: ChangeAnalysis) -> Salience:
    return Salience(analysis)


@cache
def _forest() -> Any:
    """A tree is a leaf's value, or `[index in features, threshold, tree if at most that, tree if above it]`."""
    return json.loads(Path(__file__).with_name("weights.json").read_bytes())


def _log_odds(features: Features) -> float:
    values, total = [features[name] for name in _forest()["features"]], 0.0
    for node in _forest()["trees"]:
        while type(node) is list:
            index, threshold, at_most, above = node
            node = at_most if values[index] <= threshold else above
        total += node
    return total
