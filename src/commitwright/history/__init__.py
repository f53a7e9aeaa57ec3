"""What a repository's own past says about a new change."""
