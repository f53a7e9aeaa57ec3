"""How a model that is too small to follow instructions is prompted, checked and tuned."""
