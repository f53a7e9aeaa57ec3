import pytest

from commitwright.conventions.body import wrap_body

LONG = "return zero when the list of items is empty"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"{LONG}\nor missing.", "return zero when the list of items is\nempty or missing."),
        (f"- {LONG}\n  or missing", "- return zero when the list of items is\n  empty or missing"),
        (f"- {LONG}\n    - nested\n- next", "- return zero when the list of items is\n  empty\n    - nested\n- next"),
        (f"- first\n    - {LONG}", "- first\n    - return zero when the list of items\n      is empty"),
        (f"• {LONG}\n• next", "• return zero when the list of items is\n  empty\n• next"),
        (f"Changes:\n{LONG}", "Changes:\nreturn zero when the list of items is\nempty"),
        (f"Now: {LONG}\nBefore: raise", "Now: return zero when the list of items\nis empty\nBefore: raise"),
        (f"{LONG}\n  total([])", "return zero when the list of items is\nempty\n  total([])"),
    ],
)
def test_prose_is_refilled_within_its_paragraph_or_item(body, expected):
    assert wrap_body(body, 40) == expected


@pytest.mark.parametrize(
    "body",
    [
        f"Use it so:\n  x = total([])  # {LONG}\n  print(x)",
        f"| input | result |\n|---|---|\n| [] | {LONG} |",
        f"input | result\n--- | ---\n[] | {LONG}",
        f"- run:\n  ```\n  {LONG}\n  ```",
        f"~~~\n{LONG}\n~~~",
        f"The diff:\n\n    - {LONG}\n    + raise",
        f"> {LONG}\n> or missing",
    ],
)
def test_code_and_tables_stay(body):
    assert wrap_body(body, 40) == body
