- id: commitwright
  name: commitwright
  description: Writes the commit message in the repository's own style.
  # The shell spares a commit that has a message the start of Python, and a failure to start blocks no commit.
  entry: >-
    sh -c 'case "${PRE_COMMIT_COMMIT_MSG_SOURCE:-}" in "" | template)
    { commitwright hook run "$1" 2>&1 || echo "commitwright: no message suggested: it could not start"; }
    | tail -n 1 >&2 ;; esac' sh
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
