"""Prefect flows: how the expensive stages run, and when the pipeline starts."""
