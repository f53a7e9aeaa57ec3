"""Predicts the type and scope of a change."""
