"""Finds earlier changes that resemble a new one."""

MAX_DIFF_CHARS = 5000
"""The thesis' largest diff. A search reads no more of a longer one."""
