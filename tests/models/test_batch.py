import json

import pytest

from commitwright.errors import CommitwrightError
from commitwright.models import batch
from commitwright.store import Store


def bodies(count, text="hi"):
    return {f"{n:064x}": {"model": "large", "messages": [{"role": "user", "content": text}]} for n in range(count)}


def ids_in(path):
    return [json.loads(line)["custom_id"] for line in path.read_text().splitlines()]


def test_an_export_of_more_requests_than_a_batch_holds_is_divided(tmp_path):
    requests = bodies(50_001)
    said = batch.write_requests(requests, tmp_path / "ask.jsonl", Store(tmp_path / "exported.sqlite"))
    first, second = ids_in(tmp_path / "ask.jsonl"), ids_in(tmp_path / "ask-2.jsonl")
    assert (len(first), first + second, "ask-2.jsonl" in said) == (50_000, list(requests), True)


def test_an_export_that_is_too_large_is_divided_and_overwrites_no_part(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "_BYTES_A_BATCH", 3000)
    store = Store(tmp_path / "exported.sqlite")
    batch.write_requests(bodies(5, "x" * 1000), tmp_path / "ask.jsonl", store)
    assert [len(ids_in(tmp_path / name)) for name in ("ask.jsonl", "ask-2.jsonl", "ask-3.jsonl")] == [2, 2, 1]
    (tmp_path / "ask.jsonl").unlink()
    with pytest.raises(CommitwrightError, match=r"ask-2\.jsonl: File exists"):
        batch.write_requests(bodies(5, "x" * 1000), tmp_path / "ask.jsonl", store)
