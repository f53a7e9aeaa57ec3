"""The part of a chat prompt that shows earlier commits."""

import re
from collections.abc import Iterable

from commitwright.conventions.trailers import references
from commitwright.history.context import Context, Precedent

_SUBJECT_CHARS, _BODY_CHARS = 120, 450
_SIMILAR, _LATEST = 5, 6
_SUBJECTS_SHARE = 0.6


def history_section(context: Context, room: int) -> str:
    """A subject is listed once. Where the room is short, each list gives up its last lines."""
    lists = {
        "The author's latest commits": _subjects(context.by_author),
        **{f"Latest commits on {path}": _subjects(found) for path, found in context.by_path.items()},
        "Commits with similar changes": _subjects(context.similar[:_SIMILAR]),
        "The project's latest commits": list(context.recent[:_LATEST]),
    }
    lists = {
        title: [line[:_SUBJECT_CHARS] for line in lines if context.style.is_example(line)]
        for title, lines in lists.items()
    }
    parts = _fitted(lists, int(room * _SUBJECTS_SHARE))
    for item in context.whole_messages:
        whole = f"A whole message{' by the author' * item.own}:\n{item.message[:_SUBJECT_CHARS]}\n\n{_start(item.body)}"
        if context.style.is_example(item.message) and sum(map(len, parts)) + len(whole) <= room:
            parts.append(whole.strip())
    return "\n\n".join(parts) or "(none yet)"


def _subjects(commits: Iterable[Precedent]) -> list[str]:
    return [commit.message for commit in commits]


def _fitted(lists: dict[str, list[str]], room: int) -> list[str]:
    """Takes the first line of every list, then the second, and so on."""
    chosen: dict[str, list[str]] = {title: [] for title in lists}
    seen = set()
    for place in range(max(map(len, lists.values()))):
        for title, lines in lists.items():
            if place < len(lines) and (line := lines[place]) not in seen:
                size = len(line) + (0 if chosen[title] else len(title))
                if size <= room:
                    chosen[title].append(line)
                    seen.add(line)
                    room -= size
    return ["\n".join([f"{title}:", *lines]) for title, lines in chosen.items() if lines]


def _start(body: str) -> str:
    """Without tickets, links and commit ids, which a model would imitate."""
    for reference in references(body):
        body = body.replace(reference, "…")
    return body if len(body) <= _BODY_CHARS else re.sub(r"\s+\S*$", " […]", body[:_BODY_CHARS])
