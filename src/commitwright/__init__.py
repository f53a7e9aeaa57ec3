"""Writes the commit message a project's own maintainers would have written."""
