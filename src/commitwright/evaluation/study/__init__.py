"""Blind studies of a run's messages: rubrics, rating forms and their import, the model judge, and the analysis."""
