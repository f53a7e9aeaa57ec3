"""Whether a commit message says what changed, and why."""
