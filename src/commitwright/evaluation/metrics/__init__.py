"""Scores messages against the ones that people wrote."""
