"""Measures how good messages are: corpora, systems, metrics, studies and the report."""
