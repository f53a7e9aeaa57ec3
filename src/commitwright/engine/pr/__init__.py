"""A pull request's title and description, from a branch's commits and its diff."""
