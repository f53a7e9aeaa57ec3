"""Teaches a local model to write a history's subjects."""
