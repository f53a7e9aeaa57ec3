"""The report of a run: one page, the same from the pipeline and from `commitwright eval --html`."""
