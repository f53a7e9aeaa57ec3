"""Two raters decide which real messages are good enough to test against, and an arbiter settles disputes."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime

from commitwright.changes.diff import parse
from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import Ratings, marks_of, name_key
from commitwright.evaluation.study.results import Curation

_RATERS = 2
_CHANGE_TYPES = {"modified": "MODIFY", "added": "ADD", "deleted": "DELETE", "renamed": "RENAME"}


def items_for(study: Study, ratings: Ratings, others: Mapping[str, Ratings]) -> list[int]:
    """The items that this rater has to rate. Raises if the study cannot accept them in this role."""
    name = ratings.rater
    if not study.rubric.curates:
        if ratings.arbiter:
            raise CommitwrightError(f"{name} cannot be an arbiter, since only a curation has one")
        return list(study.items)
    earlier = others.get(name_key(name))
    if earlier and earlier.arbiter != ratings.arbiter:
        raise CommitwrightError(f"{name} cannot be both a rater and the arbiter, who has to be a third person")
    peers = [other.rater for other in others.values() if other.arbiter == ratings.arbiter and other is not earlier]
    if not ratings.arbiter:
        if len(peers) >= _RATERS:
            raise CommitwrightError(f"{' and '.join(peers)} are this curation's two raters; add {name} with --arbiter")
        return list(study.items)
    if peers:
        raise CommitwrightError(f"{peers[0]} is this curation's arbiter, so {name} cannot be")
    if sum(not other.arbiter for other in others.values()) < _RATERS:
        raise CommitwrightError(f"add the two raters' ratings before those of the arbiter, {name}")
    return curate(study, others).disputed


def curate(study: Study, people: Mapping[str, Ratings]) -> Curation:
    raters = [_verdicts(study, ratings) for ratings in people.values() if not ratings.arbiter]
    arbiter = next((ratings for ratings in people.values() if ratings.arbiter), None)
    rulings = _verdicts(study, arbiter) if arbiter else {}
    first, second = [*raters, {}, {}][:2]
    both = [number for number in study.items if number in first and number in second]
    disputed = [number for number in both if first[number] != second[number]]
    verdicts = {number: first[number] if first[number] == second[number] else rulings.get(number) for number in both}
    return Curation(
        arbiter=arbiter.rater if arbiter else None,
        unrated=[number for number in study.items if number not in verdicts],
        disputed=disputed,
        unsettled=[number for number in disputed if number not in rulings],
        kept=[study.items[number].id for number in both if verdicts[number]],
    )


def curated_set(study: Study, curation: Curation) -> str:
    """The kept commits as CommitChronicle's JSON Lines, which the pipeline reads as a source."""
    kept, lines = set(curation.kept), []
    for item in (item for item in study.items.values() if item.id in kept):
        mods = [
            {
                "change_type": _CHANGE_TYPES[file.status],
                "old_path": None if file.status == "added" else file.old_path,
                "new_path": None if file.status == "deleted" else file.path,
                "diff": file.patch,
            }
            for file in parse(item.diff)
        ]
        date = f"{datetime.fromtimestamp(item.time, UTC):%d.%m.%Y %H:%M:%S}"
        row = {"date": date, "hash": item.commit, "message": item.messages["A"].text, "repo": item.repo, "mods": mods}
        lines.append(json.dumps(row) + "\n")
    return "".join(lines)


def _verdicts(study: Study, ratings: Ratings) -> dict[int, bool]:
    """For each item rated in full, whether it reached the top of every criterion."""
    scores, criteria = marks_of(ratings.ratings).scores, study.rubric.criteria
    return {
        number: all(scores[number, "A", name] == criterion.highest for name, criterion in criteria.items())
        for number in study.items
        if all((number, "A", name) in scores for name in criteria)
    }
