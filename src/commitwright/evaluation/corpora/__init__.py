"""Commits as data sets: readers, filters and splits."""
