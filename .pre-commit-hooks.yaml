- id: commitwright
  name: commitwright
  description: Writes the commit message in the repository's own style.
  entry: commitwright hook run
  language: python
  stages: [prepare-commit-msg]
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: commitwright-check
  name: commitwright check
  description: Checks the commit message against the repository's convention.
  entry: commitwright check
  language: python
  stages: [commit-msg]
  always_run: true
  minimum_pre_commit_version: "3.2.0"
