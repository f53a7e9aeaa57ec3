"""The published methods, with the corpora, indexes and training that only they use."""
