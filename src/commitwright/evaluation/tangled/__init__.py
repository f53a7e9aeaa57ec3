"""Real commits tangled into one change, to measure how well `split` gets them apart again."""
