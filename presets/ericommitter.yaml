# The settings of the ERICommitter paper. `make preset NAME=ericommitter` writes them into params.yaml.
retrieval:
  encoder: microsoft/codereviewer
writer:
  model: openai:gpt-3.5-turbo
  rendering: chat
  diff_chars: null
  max_tokens: 50
  temperature: 0.8
  top_p: 0.95
