"""The earlier commits that are most like a change, and the latest on its files."""

import math
from collections import Counter
from collections.abc import Sequence

from commitwright.changes.diff import Change
from commitwright.changes.words import words
from commitwright.conventions.tickets import take_ticket
from commitwright.history.bm25 import top_terms
from commitwright.history.context import Context, Precedent
from commitwright.history.database import CommitDatabase, IndexedCommit, terms

_SIMILAR, _SAME_FILES = 10, 5
_CANDIDATES = 4 * _SIMILAR  # more than are needed, because those with the same subject count once


def find_precedents(index: CommitDatabase, indexed: Sequence[IndexedCommit], excerpt: Change) -> Context:
    paths, lines = terms(excerpt)
    counts = Counter([*paths, *paths, *lines])
    vocabulary = index.search.frequencies(counts)
    query = top_terms(counts, vocabulary, len(indexed))
    scores = index.search.search(query, _CANDIDATES)
    # About what the change would score against itself, which makes scores comparable between changes.
    ceiling = sum(2 * math.log(1 + len(indexed) / max(vocabulary[term].values())) for term in query) or 1
    touching = index.touching([file.old_path for file in excerpt])

    def precedents(commits: Sequence[IndexedCommit], limit: int) -> tuple[Precedent, ...]:
        distinct: dict[str, Precedent] = {}
        for commit in commits:
            if len(distinct) == limit:
                break
            similarity = round(min(1, scores.get(commit.row, 0) / ceiling), 4)
            line = take_ticket(commit.subject)[0]
            distinct.setdefault(line, Precedent(commit.sha, line, similarity))
        return tuple(distinct.values())

    found = sorted((commit for commit in indexed if commit.row in scores), key=lambda commit: -scores[commit.row])
    similar = precedents(found, _SIMILAR)
    same_files = precedents([commit for commit in indexed if commit.row in touching], _SAME_FILES)
    subject_words = {word for precedent in (*similar, *same_files) for word in words(precedent.message)}
    vocabulary |= index.search.frequencies(subject_words - counts.keys())
    return Context(similar=similar, same_files=same_files, commits=len(indexed), vocabulary=vocabulary)
