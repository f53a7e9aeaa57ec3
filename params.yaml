# Every key is described in docs/pipeline.md.
selected: [self]

corpora:
  self:
    sources:
      - {git: ., rev: "c6a11c842c4aa126b93b00101a7e8859eec48ae1"}
    filters: {format: angular}
    split: {by: stratified, test: 0.2, valid: 0.1}
    systems: [floor, nngen, zero_shot, rag, arc_pr, arc_pr_golden]
    reference: arc_pr

  angular:
    sources:
      - {git: "https://github.com/angular/angular.js", rev: "d8f77817eb5c98dec5317bc3756d1ea1812bcfbe"}
      - {git: "https://github.com/conventional-changelog/commitlint", rev: "1fd1be00701ab48c9baa964e3b8c0c36a451ccc4"}
      - {git: "https://github.com/expressjs/express", rev: "a3714473feb3d2908add734d340e7755fd85e0a3"}
      - {git: "https://github.com/jquery/jquery", rev: "51eb576cca6ffce252dc152bf8e91d5230a0d887"}
      - {git: "https://github.com/karma-runner/karma", rev: "84f85e7016efc2266fa6b3465f494a3fa151c85c"}
      - {git: "https://github.com/nuxt/nuxt", rev: "4e0099839c3ea0483e6dc639e4be6d9bdffc3e56"}
      - {git: "https://github.com/preactjs/preact", rev: "f6c6cda581e1123095c56f9fc232b82fc518e426"}
      - {git: "https://github.com/ReactiveX/rxjs", rev: "54796b38a57e6309f9861e174737479bb3f63f61"}
      - {git: "https://github.com/semantic-release/semantic-release", rev: "8d905a56e80030c141a71a32c0c4cb870e90470a"}
      - {git: "https://github.com/sequelize/sequelize", rev: "c7700944925914dd936e96ad2dabb4dbdf7e9477"}
      - {git: "https://github.com/videojs/video.js", rev: "1ce2b219f450842455e120518bf669e1d5b2ae38"}
      - {git: "https://github.com/vitejs/vite", rev: "a98c8d95d552c6fa98ab66fb810f5b39ad5abf49"}
      - {git: "https://github.com/vitest-dev/vitest", rev: "c3ba16b35847d27fb9f01f38cdcb047c77e121f8"}
      - {git: "https://github.com/vuejs/core", rev: "e2bede96134f757aad5c5b33ac9be055022dbfc8"}
      - {git: "https://github.com/vuejs/vue-cli", rev: "f0f254e4bc81ed322eeb9f7de346e987e845068e"}
    filters:
      format: angular
      drop_bots: true
      max_message_tokens: 30
      max_files: 1
      modified_only: true
      max_diff_chars: 5000
    split: {by: stratified, test: 0.025, valid: 0.1, drop_duplicates: true}
    systems: [floor, nngen, zero_shot, rag, arc_pr, arc_pr_golden]
    reference: arc_pr

  replay:
    sources:
      - git: https://github.com/commitizen-tools/commitizen
        rev: "b66582e9462d1d6f7e72560fa49a1b2511ae30a2"
        convention: angular
      - git: https://github.com/nuxt/nuxt
        rev: "4e0099839c3ea0483e6dc639e4be6d9bdffc3e56"
        convention: angular
      - git: https://github.com/vitejs/vite
        rev: "a98c8d95d552c6fa98ab66fb810f5b39ad5abf49"
        convention: angular
      - git: https://github.com/vitest-dev/vitest
        rev: "c3ba16b35847d27fb9f01f38cdcb047c77e121f8"
        convention: angular
      - git: https://github.com/fastapi/typer
        rev: "9a7b2e83f6b62c750d6026b0de9ebf2026a8b8fa"
        convention: gitmoji
        group: other
        test: 34
      - git: https://github.com/jquery/jquery
        rev: "51eb576cca6ffce252dc152bf8e91d5230a0d887"
        convention: component
        group: other
        test: 33
      - git: https://github.com/pallets/flask
        rev: "2ac89889f4cc330eabd50f295dcef02828522c69"
        convention: free
        group: other
        test: 33
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 1000}
    split: {by: replay, test: 100, valid: 100}
    systems: [floor, nngen, zero_shot, recent, arc_pr, draft, commitwright, commitwright_tuned]
    reference: commitwright_tuned

classifier:
  use: linear
  encoder:
    model: sentence-transformers/all-MiniLM-L6-v2
    max_tokens: 96
    epochs: 1
    learning_rate: 0.0002
    batch_size: 32
    warmup: 0.05
    clip: 1.0
    checks_per_epoch: 2
    seed: 123456

embedding:
  model: sentence-transformers/all-MiniLM-L6-v2
  chunk_size: 1000

retrieval:
  hits: 4

writer:
  model: local:HuggingFaceTB/SmolLM2-135M-Instruct
  rendering: best
  trial_commits: 24
  diff_chars: 1000
  max_tokens: 40
  temperature: 0.0

tuning:
  commits: 2400
  held_back: 60
  epochs: 1
  minutes: null
  learning_rate: 0.001
  batch_size: 4
  seed: 0

# The stages that exist. `chat` and `completion` name a template of your own: rag: {chat: my-prompt.txt}
systems:
  floor: {}
  nngen: {}
  zero_shot: {}
  rag: {}
  arc_pr: {}
  arc_pr_golden: {}
  recent: {}
  draft: {}
  commitwright: {}
  commitwright_tuned: {}

# These change how a run goes and never what it gives, so no stage depends on them.
runtime:
  concurrency: 8
  deadline_seconds: 120
  port: 4200
  every_minutes: 60
