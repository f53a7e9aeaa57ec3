"""What each paper says that it found, and whether a run finds the same."""
