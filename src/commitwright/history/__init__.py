"""Indexes a repository's history, to find the style, the type and scope, and similar commits for a new change."""
