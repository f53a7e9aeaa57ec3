"""The public labels of Tian et al., and the placeholders that their messages have."""

import re
from pathlib import Path
from typing import NamedTuple

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents

BOTH, NEITHER, NO_WHAT, NO_WHY = range(4)
QUESTIONS = {"why": (BOTH, NO_WHAT), "what": (BOTH, NO_WHY), "both": (BOTH,)}
"""For each question, the labels that mean yes."""

FILES = ("train.csv", "val.csv", "test.csv", "labelled_messages.csv")
PUBLISHED_AT = (
    "labelled_messages.csv is on GitHub in WhatMakesAGoodCM/What-Makes-a-Good-Commit-Message,"
    " and its split in Pengyu03/LLM-Commit-Message-Generation"
)

_MAX_MESSAGE_CHARS = 2000
_MAX_FILE_MEGABYTES = 64
_PLACEHOLDERS = {
    r"\s*\n\s*": "<enter>",
    r"<(?:issue_link|pr_link|url)>|https?://\S+|(?:# ?|\bgh-)\d+": "<link>",
    r"\bv?\d+(?: ?\. ?\d+)+[\w.-]*": "<version>",
    r"\b\w+\(\)": "<method_name>",
    r"\b[\w/-]+\.[a-z]{1,4}\b": "<file_name>",
    r"\b\w*[a-z][A-Z]\w*": "<iden>",
}


class Labelled(NamedTuple):
    text: str
    label: int
    project: str = ""


def with_placeholders(message: str) -> str:
    text = message.strip()[:_MAX_MESSAGE_CHARS]
    for pattern, placeholder in _PLACEHOLDERS.items():
        text = re.sub(pattern, f" {placeholder} ", text)
    return " ".join(text.split())


def read_labels(path: Path) -> list[Labelled]:
    rows = []
    for number, cells in documents.table(path, _MAX_FILE_MEGABYTES, ["label"]):
        label = cells.get("label", "").removesuffix(".0")
        if label not in ("0", "1", "2", "3") or "new_message1" not in cells:
            raise CommitwrightError(
                f"{path}, line {number}: it needs a `label` from 0 to 3 and a `new_message1`, named on the first line"
            )
        rows.append(Labelled(with_placeholders(cells["new_message1"]), int(label), cells.get("repo_id", "")))
    if not rows:
        raise CommitwrightError(f"{path} holds no labelled messages")
    return rows
