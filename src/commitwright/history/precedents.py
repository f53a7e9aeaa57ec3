"""The earlier commits that are most like a change, and the latest on its files."""

import math
from collections import Counter
from collections.abc import Sequence

from commitwright.changes.diff import Change
from commitwright.changes.words import words
from commitwright.conventions.tickets import take_ticket
from commitwright.history.context import Context, Precedent
from commitwright.history.index import Index, Known, terms
from commitwright.retrieve.bm25 import telling_terms

_SIMILAR, _SAME_FILES = 10, 5


def find_precedents(index: Index, known: Sequence[Known], part: Change) -> Context:
    paths, lines = terms(part)
    counts = Counter([*paths, *paths, *lines])
    vocabulary = index.search.frequencies(counts)
    query = telling_terms(counts, vocabulary, len(known))
    scores = index.search.search(query, 4 * _SIMILAR)
    # About what the change would score against itself, which makes scores comparable between changes.
    ceiling = sum(2 * math.log(1 + len(known) / max(vocabulary[term].values())) for term in query) or 1
    touching = index.touching([file.old_path for file in part])

    def precedents(commits: Sequence[Known], limit: int) -> tuple[Precedent, ...]:
        distinct: dict[str, Precedent] = {}
        for commit in commits:
            if len(distinct) == limit:
                break
            similarity = round(min(1, scores.get(commit.row, 0) / ceiling), 4)
            line = take_ticket(commit.subject)[0]
            distinct.setdefault(line, Precedent(commit.sha, line, similarity))
        return tuple(distinct.values())

    found = sorted((commit for commit in known if commit.row in scores), key=lambda commit: -scores[commit.row])
    similar = precedents(found, _SIMILAR)
    same_files = precedents([commit for commit in known if commit.row in touching], _SAME_FILES)
    said = {word for precedent in (*similar, *same_files) for word in words(precedent.message)}
    vocabulary |= index.search.frequencies(said - counts.keys())
    return Context(similar=similar, same_files=same_files, commits=len(known), vocabulary=vocabulary)
