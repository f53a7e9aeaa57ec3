"""Finds earlier changes that resemble a new one."""
