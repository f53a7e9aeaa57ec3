"""Requests and answers as files in OpenAI's Batch format. A request's id is its key in the reply cache."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.writers.base import Reply
from commitwright.writers.endpoint import MALFORMED, reply_of


def write_requests(bodies: Mapping[str, dict[str, Any]], path: Path) -> None:
    if path.exists():
        raise CommitwrightError(f"cannot create {path}: File exists")
    with disk.replacing(path) as partial, partial.open("w", encoding="utf-8") as file:
        for key, body in bodies.items():
            request = {"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}
            print(json.dumps(request), file=file)


def read_answers(path: Path) -> dict[str, Reply | None]:
    """None for a request that failed. A line that is no answer at all is an error."""
    lines = disk.read_text(path, 2048).split("\n")
    answers: dict[str, Reply | None] = {}
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                key, reply = _answer(json.loads(line))
            except MALFORMED:
                raise CommitwrightError(f"{path}, line {number}: not a batch's answer to an exported request") from None
            answers[key] = answers.get(key) or reply
    return answers


def _answer(record: Any) -> tuple[str, Reply | None]:
    key, response = record["custom_id"], record["response"]
    if not re.fullmatch(r"[0-9a-f]{64}", key):
        raise ValueError(key)
    return key, reply_of(response["body"]) if response and int(response["status_code"]) == 200 else None
