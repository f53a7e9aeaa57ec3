"""Requests and answers as files in OpenAI's Batch format. A request's id is its key in the reply cache."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from http import HTTPStatus
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.models import sampling
from commitwright.models.base import Reply
from commitwright.models.openai_api import INVALID_REQUEST_STATUSES, PARSE_ERRORS, parse_error, parse_reply
from commitwright.store import Store

_MAX_MEGABYTES = 2048
_REQUESTS_A_BATCH, _BYTES_A_BATCH = 50_000, 200_000_000
_CACHE_KEY = re.compile(r"[0-9a-f]{64}")


@dataclass
class Answers:
    replies: dict[str, Reply] = field(default_factory=dict)
    failures: dict[str, list[str]] = field(default_factory=dict)
    """For each request that has no reply, the sampling fields that its error names."""


def write_requests(bodies: Mapping[str, dict[str, Any]], path: Path, exported: Store) -> str:
    """Says what it wrote. What does not fit one batch goes into further files, from NAME-2.jsonl on.

    An answer does not repeat its request, so `exported` stores each one's sampling settings.
    """
    parts = _batches(bodies)
    paths = [path, *(path.with_stem(f"{path.stem}-{number}") for number in range(2, len(parts) + 1))]
    if taken := [part for part in paths if part.exists()]:
        raise CommitwrightError(f"cannot create {taken[0]}: File exists")
    for part, lines in zip(paths, parts, strict=True):
        with disk.replacing(part) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(lines)
    exported.put((key, json.dumps(sampling.settings_in(body)).encode()) for key, body in bodies.items())
    return f"wrote {len(bodies)} requests to {', '.join(map(str, paths))}"


def _batches(bodies: Mapping[str, dict[str, Any]]) -> list[list[str]]:
    batches: list[list[str]] = [[]]
    size = 0
    for key, body in bodies.items():
        line = json.dumps({"custom_id": key, "method": "POST", "url": "/v1/chat/completions", "body": body}) + "\n"
        if batches[-1] and (len(batches[-1]) == _REQUESTS_A_BATCH or size + len(line) > _BYTES_A_BATCH):
            batches.append([])
            size = 0
        batches[-1].append(line)
        size += len(line)  # it is all ASCII
    return batches


def read_answers(path: Path, exported: Store) -> Answers:
    """A failed request is noted in the result, but a line that is not in the Batch format is an error."""
    answers = Answers()
    for number, line in enumerate(disk.read_text(path, _MAX_MEGABYTES).split("\n"), 1):
        if line.strip():
            try:
                _add(json.loads(line), answers, exported)
            except PARSE_ERRORS:
                raise CommitwrightError(f"{path}, line {number}: not a batch's answer to an exported request") from None
    return answers


def _add(record: Any, answers: Answers, exported: Store) -> None:
    key, response = record["custom_id"], record["response"]
    if not _CACHE_KEY.fullmatch(key):
        raise ValueError(key)
    status = int(response["status_code"]) if response else 0
    if status == HTTPStatus.OK:
        sent = json.loads(exported.get(key) or "null")
        answers.replies.setdefault(key, replace(parse_reply(response["body"]), sent=sent))
        answers.failures.pop(key, None)
    elif key not in answers.replies:
        error = response.get("body") if status in INVALID_REQUEST_STATUSES else record.get("error")
        rejected = parse_error(status, json.dumps(error)).rejected_fields(unquoted=False)
        answers.failures[key] = [name for name in rejected if name in sampling.FIELDS]
