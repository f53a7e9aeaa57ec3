"""Plans as a model writes them, and as a user edits them."""

from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.diff import FileChange
from commitwright.splitting.division import PlannedCommit
from commitwright.splitting.hunks import Hunk
from commitwright.splitting.plan_text import HELP, as_text, from_text
from commitwright.splitting.request import read_reply

HUNKS = [Hunk(n, FileChange(f"{n}.py", f"{n}.py")) for n in range(4)]
DIVISION = SimpleNamespace(hunks=HUNKS, numbers={hunk: n for n, hunk in enumerate(HUNKS, 1)})
PIECES = st.sampled_from(
    ["=== hunks ", "=== commit", "@@ ", "# ", "\\", "\n", "\n", "1", "3", "-", ", ", "9" * 12, "a"]
)
TEXTS = st.lists(PIECES, max_size=30).map("".join)


@pytest.mark.parametrize(
    "reply",
    [
        "=== hunks 1-2, 4\nfix: a\n\nWhy.\n\n=== hunks 3\nfix: b",
        "Here is the plan:\n```\n=== hunks 1, 2 and 4\nfix: a\n\nWhy.\n=== hunks 3\nfix: b\n```",
        "```\n=== hunks 1,2,4 ===\nfix: a\n\nWhy.\n```\n\n```text\n=== hunk 3\nfix: b\n```\n",
        "<think>\n=== hunks 1\n</think>\n**Hunks: [1], [2], [4]**\r\nfix: a\n\nWhy.\n\n---\nHunks: 3, 1, 70\nfix: b",
        "## Commit 1\n=== hunks 2-1, 4\nfix: a\n\nWhy.\n\n## Commit 2\n=== hunks 3\nfix: b\n=== hunks 4\nfix: c",
    ],
)
def test_a_reply_is_read_however_it_is_dressed(reply):
    expected = [PlannedCommit([HUNKS[0], HUNKS[1], HUNKS[3]], "fix: a\n\nWhy."), PlannedCommit([HUNKS[2]], "fix: b")]
    assert read_reply(reply, HUNKS) == expected


@given(TEXTS)
def test_no_reply_uses_a_hunk_twice(reply):
    used = [hunk for commit in read_reply(f"=== hunks 1\n{reply}", HUNKS) for hunk in commit.hunks]
    assert HUNKS[0] in used and len(used) == len(set(used))


@given(TEXTS, st.permutations(HUNKS))
def test_an_unedited_plan_reads_back_as_it_was(message, hunks):
    plan = [PlannedCommit(hunks[:3], message.strip()), PlannedCommit(hunks[3:], "fix: b")]
    assert from_text(HELP + as_text(plan, DIVISION), DIVISION) == plan
