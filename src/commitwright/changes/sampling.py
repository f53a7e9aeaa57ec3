"""Chooses lines from both sides of a patch that is too long. Its start alone would make a rewrite read as a removal."""

from collections.abc import Sequence
from itertools import pairwise

GAP = "\\ Some lines left out"


def sample(lines: Sequence[str], limit: int) -> list[int]:
    """The numbers of the lines that fit: the start of the old side and of the new, each with half of the room or more.

    Within a hunk no side has a hole, so a secret still follows the name that gives it away.
    """
    starts = [number for number, line in enumerate(lines) if not number or line.startswith("@@")]
    hunks = [range(*bounds) for bounds in pairwise([*starts, len(lines)])]
    old, new = (_side(lines, hunks, sign, other) for sign, other in ("-+", "+-"))
    kept: set[int] = set()
    for side, reserved in ((old, limit // 2), (new, 0), (old, 0)):
        for number in side:
            cost = 0 if number in kept else len(lines[number]) + 1
            if cost and cost > limit - reserved:
                break
            kept.add(number)
            limit -= cost
    return sorted(kept)


def _side(lines: Sequence[str], hunks: list[range], sign: str, other: str) -> list[int]:
    edited = (hunk for hunk in hunks if any(lines[number].startswith(sign) for number in hunk))
    return [number for hunk in edited for number in hunk if not lines[number].startswith(other)]


def sampled(patch: str, limit: int) -> str:
    """About `limit` characters, in whole lines, since redaction would not recognise half of a secret."""
    if len(patch) <= limit:
        return patch
    lines = patch.split("\n")
    result = []
    for previous, number in pairwise([-1, *sample(lines, limit)]):
        result += [lines[number]] if number == previous + 1 else [GAP, lines[number]]
    too_long = {line[:1] for line in lines} - {line[:1] for line in result}
    return "\n".join([*result, *(f"{sign}…" for sign in "-+" if sign in too_long)])


def without_context_after_gap(patch: str) -> str:
    """What marks an unchanged line as a secret may be among the lines left out."""
    start, gap, rest = patch.partition(f"\n{GAP}")
    return start + gap + "\n".join(line for line in rest.split("\n") if not line.startswith(" "))
