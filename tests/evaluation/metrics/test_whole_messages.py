import pytest

import commitwright
from commitwright.conventions.message import body_of

SUBJECT, BODY = "fix(io): close the file", "It leaked a handle\non every retry."
TRAILERS = "Fixes #12\n\nSigned-off-by: Ann <ann@example.org>"


@pytest.mark.parametrize(
    ("rest", "body"),
    [
        ("", ""),
        (f"\n\n{TRAILERS}\n", ""),
        (f"\n\n{BODY}\n\n{TRAILERS}\n", BODY),
        (f"\n{BODY}", BODY),
        (f"\n\n{BODY}\n\n{TRAILERS}".replace("\n", "\r\n"), BODY),
        (f"\n\n{BODY}\n\n---------\n\nCo-authored-by: Bo <bo@example.org>", BODY),
    ],
)
def test_a_body_is_what_the_author_wrote_below_the_first_line(rest, body):
    assert body_of(SUBJECT + rest) == body


def test_a_body_keeps_no_secret():
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    assert token not in body_of(f"{SUBJECT}\n\nThe token {token} had expired.")


def test_a_body_changes_only_the_scores_of_whole_messages():
    real = [f"{SUBJECT} (#7)\n\n{BODY}\n\n{TRAILERS}"]
    short, whole = (commitwright.score([text], real) for text in (f"{SUBJECT}\n\n{TRAILERS}", f"{SUBJECT}\n\n{BODY}"))
    assert {name for name in whole if whole[name] != short[name]} == {"message_rouge_l", "body_accuracy"}
    assert [found["body_accuracy"]["value"] for found in (short, whole)] == [0, 1]
    assert [round(found["message_rouge_l"]["value"]) for found in (short, whole)] == [59, 100]
