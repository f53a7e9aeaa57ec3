"""Requests and answers as files in OpenAI's Batch format. A request's id is its key in the reply cache."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.store import Store
from commitwright.writers import sampling
from commitwright.writers.base import Reply
from commitwright.writers.endpoint import MALFORMED, rejected_fields, reply_of


@dataclass
class Answers:
    replies: dict[str, Reply] = field(default_factory=dict)
    failures: dict[str, list[str]] = field(default_factory=dict)
    """For each request that has no reply, the sampling fields that its error names."""


def write_requests(bodies: Mapping[str, dict[str, Any]], path: Path, exported: Store) -> None:
    """An answer does not repeat its request, so `exported` keeps each one's sampling settings."""
    if path.exists():
        raise CommitwrightError(f"cannot create {path}: File exists")
    with disk.replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        for key, body in bodies.items():
            request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
            print(json.dumps(request), file=file)
    exported.put((key, json.dumps(sampling.sent_in(body)).encode()) for key, body in bodies.items())


def read_answers(path: Path, exported: Store) -> Answers:
    """A line that is no answer at all is an error."""
    answers = Answers()
    for number, line in enumerate(disk.read_text(path, 2048).split("\n"), 1):
        if line.strip():
            try:
                _add(json.loads(line), answers, exported)
            except MALFORMED:
                raise CommitwrightError(f"{path}, line {number}: not a batch's answer to an exported request") from None
    return answers


def _add(record: Any, answers: Answers, exported: Store) -> None:
    key, response = record["custom_id"], record["response"]
    if not re.fullmatch(r"[0-9a-f]{64}", key):
        raise ValueError(key)
    status = int(response["status_code"]) if response else None
    if status == 200:
        sent = json.loads(exported.get(key) or "null")
        answers.replies.setdefault(key, replace(reply_of(response["body"]), sent=sent))
        answers.failures.pop(key, None)
    elif key not in answers.replies:
        error = response.get("body") if status in (400, 422) else record.get("error")
        answers.failures[key] = [
            name for name in rejected_fields(json.dumps(error), loosely=False) if name in sampling.FIELDS
        ]
