"""A diff as runs of kept, inserted, deleted and replaced tokens."""

import re
from difflib import SequenceMatcher

from commitwright.changes.diff import Change

MARKS = ("<keep>", "<insert>", "<delete>", "<replace>", "<with>")

_TOKEN = re.compile(r"\w+|[^\w\s]")
_CONTEXT_TOKENS, _SIDE_TOKENS, _MAX_PARTS = 4, 600, 2000


def spans(change: Change) -> str:
    """A long kept run is cut to its ends, so that the edits fit an encoder."""
    parts: list[str] = []
    for file in change:
        parts += ["<keep>", file.path]
        for hunk in file.hunks.split("\n@@"):
            if len(parts) > _MAX_PARTS:
                break
            lines = hunk.split("\n")[1:]
            old, new = (
                _TOKEN.findall(" ".join(line[1:] for line in lines if line[:1] in (" ", sign)))[:_SIDE_TOKENS]
                for sign in "-+"
            )
            for kind, *edges in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
                before, after = old[edges[0] : edges[1]], new[edges[2] : edges[3]]
                parts += {
                    "equal": ["<keep>", *before[:_CONTEXT_TOKENS], *before[_CONTEXT_TOKENS:][-_CONTEXT_TOKENS:]],
                    "insert": ["<insert>", *after],
                    "delete": ["<delete>", *before],
                    "replace": ["<replace>", *before, "<with>", *after],
                }[kind]
    return " ".join(parts)
