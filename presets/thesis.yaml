# The settings of the ARC-PR thesis. `make preset NAME=thesis` writes them into params.yaml.
classifier:
  use: encoder
  encoder:
    model: microsoft/codebert-base
    max_tokens: 256
    epochs: 5
    learning_rate: 0.00002
    batch_size: 8
    warmup: 0.0
    clip: 1.0
    checks_per_epoch: 1
    seed: 123456
embedding:
  model: intfloat/e5-small-v2
  chunk_size: 1000
writer:
  model: openai:gpt-3.5-turbo
  rendering: chat
  diff_chars: null
  max_tokens: 100
  temperature: 0.0
race:
  model: Salesforce/codet5-base
  max_tokens: 256
  commits: 1000000
