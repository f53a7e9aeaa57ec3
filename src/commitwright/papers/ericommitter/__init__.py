"""ERICommitter: examples from a filtered pool, found by BM25 or by an encoder."""
