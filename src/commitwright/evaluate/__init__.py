"""Scores messages against the ones people wrote."""
