"""Blind studies of a run's messages: rubrics, what raters get and send back, the model judge, and the analysis."""
