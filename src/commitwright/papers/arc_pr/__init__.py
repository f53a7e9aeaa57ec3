"""ARC-PR, and the baselines of its thesis that prompt a model."""
