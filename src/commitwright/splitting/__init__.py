"""Divides one change into several commits. docs/split.md describes it for users."""
