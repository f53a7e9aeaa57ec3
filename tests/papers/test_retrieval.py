import math
import random
from collections import Counter

import numpy as np
import polars as pl
from repository import THINGS

from commitwright.papers.ericommitter.lexical import Lexical, terms_of
from commitwright.papers.retrieval import dense


def test_bm25_ranks_as_its_formula_does():
    chance, names = random.Random(0), [first + second for first in THINGS[4:] for second in THINGS[4:]]
    pool = [" ".join(chance.choices(names, k=chance.randint(2, 12))) for _ in range(80)]
    bags = [Counter(terms_of(diff)) for diff in pool]
    average = sum(bag.total() for bag in bags) / len(bags)

    def weight(term, bag):
        holders = sum(term in other for other in bags)
        rarity = math.log((len(bags) - holders + 0.5) / (holders + 0.5))
        return rarity * bag[term] * 2.5 / (bag[term] + 1.5 * (0.25 + 0.75 * bag.total() / average))

    index = Lexical(pool)
    for query in (" ".join(chance.choices(names, k=5)) for _ in range(20)):
        scores = [round(sum(weight(term, bag) for term in terms_of(query)), 4) for bag in bags]
        assert [scores[row] for row in index.nearest(query, 3)] == sorted(scores, reverse=True)[:3]
    assert Lexical(["one", "two"]).nearest("unheard of", 5) == [0, 1]


def test_only_a_large_partition_gets_an_index_and_it_finds_near_copies(tmp_path):
    chance = np.random.default_rng(0)
    vectors = chance.normal(size=(3100, 16)).astype(np.float32)
    ids = [str(row) for row in range(3100)]
    dense.build(pl.DataFrame({"id": ids, "type": ["fix"] * 3000 + ["ci"] * 100, "vector": vectors}), tmp_path, 3000)
    assert [path.parent.stem for path in tmp_path.glob("*.lance/_indices")] == [f"type_{b'fix'.hex()}"]
    queries = vectors[2900:] + chance.normal(scale=0.01, size=(200, 16))
    assert dense.nearest(tmp_path, queries.tolist(), 1) == [[name] for name in ids[2900:]]
