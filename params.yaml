# Every key is described in docs/pipeline.md.
selected: [self]

corpora:
  self:
    sources:
      - {git: ., rev: "4a0c301fb20543997bba0860850661b3ff7c47eb"}
    filters: {format: angular}
    split: {by: stratified, test: 0.2, valid: 0.1}
    systems: [floor, nngen, zero_shot, rag, arc_pr, arc_pr_golden, eri_lexical]
    reference: arc_pr

  angular:
    sources: &pooled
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
    filters: &thesis_filters
      format: angular
      drop_bots: true
      max_message_tokens: 30
      max_files: 1
      modified_only: true
      max_diff_chars: 5000
    split: {by: stratified, test: 0.025, valid: 0.1, drop_duplicates: true}
    pool: {min_tokens: 8}
    systems: [floor, nngen, zero_shot, rag, arc_pr, arc_pr_golden, race, eri_lexical, eri_semantic]
    reference: arc_pr

  # The thesis' claims, tested with a large general-purpose model through batch files: see docs/papers.md.
  angular_large:
    sources: *pooled
    filters: *thesis_filters
    split: {by: stratified, test: 0.0093, valid: 0.1, drop_duplicates: true, drop_test_messages: true}
    model: "batch:large"
    writer: {diff_chars: null, max_tokens: 100}
    compare_classifiers: false
    systems: [floor, nngen, race, zero_shot, zero_shot_format, rag, arc_pr, arc_pr_golden]
    reference: arc_pr
    claims: {paper: thesis, judge: "batch:large"}

  vdo:
    sources: *pooled
    filters:
      format: verb-object
      drop_bots: true
      max_message_tokens: 30
      max_files: 1
      modified_only: true
      max_diff_chars: 5000
    split: {by: stratified, test: 0.035, valid: 0.1, drop_duplicates: true}
    systems: [floor, nngen, zero_shot, rag, arc_pr, arc_pr_golden, race]
    reference: arc_pr

  mcmd:
    sources: &cleaned
      - {mcmd: ../shared/data/mcmd-clean/java.jsonl, language: java}
      - {mcmd: ../shared/data/mcmd-clean/py.jsonl, language: python}
      - {mcmd: ../shared/data/mcmd-clean/cs.jsonl, language: csharp}
      - {mcmd: ../shared/data/mcmd-clean/cpp.jsonl, language: cpp}
      - {mcmd: ../shared/data/mcmd-clean/js.jsonl, language: javascript}
    filters: {format: null}
    split: {by: each_repository, test: 0.04, valid: 0.1}
    pool: {min_tokens: 11.3, what_why: true}
    curate: true
    systems: [nngen, eri_zero_shot, eri_fixed, eri_lexical, eri_semantic, eri_zero_shot_360m]
    imported: &baselines
      published_nngen: {file: &published ../shared/data/mcmd-clean/published_outputs.jsonl, column: outputs.NNGen}
      published_commitgen: {file: *published, column: outputs.CommitGen}
      published_nmtgen: {file: *published, column: outputs.NMT}
      published_ptrgncmsg: {file: *published, column: outputs.PtrGNCMsg}
      published_corec: {file: *published, column: outputs.CoRec}
      published_codebert: {file: *published, column: outputs.CodeBERT}
      published_race: {file: *published, column: outputs.RACE}
      published_race_as_in_paper:
        {file: *published, column: race_output_first_match, against: race_reference, unless_in: [cpp]}
    reference: eri_lexical

  # ERICommitter's claims, tested in the same way.
  mcmd_large:
    sources: *cleaned
    filters: {format: null}
    split: {by: each_repository, test: 0.062, valid: 0.1, drop_test_messages: true}
    pool: {min_tokens: 11.3, what_why: true}
    model: "batch:large"
    writer: {diff_chars: null, max_tokens: 50, temperature: 0.8, top_p: 0.95}
    systems: [eri_zero_shot, eri_fixed, eri_lexical, eri_lexical_5, eri_semantic]
    imported: *baselines
    reference: eri_lexical
    claims: {paper: ericommitter, judge: "batch:large"}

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
      - git: https://github.com/angular/angular-cli
        rev: "9a1b250bbd3617ce66ff67730075dcda054b5e79"
        convention: angular
        group: bodies
        test: 25
      - git: https://github.com/golang/tools
        rev: "8f0f8c7bde0eea32e01e570a0e330c60a0cbaecc"
        convention: component
        group: bodies
        test: 25
      - git: https://github.com/libssh2/libssh2
        rev: "250045f77ad9c906f65d9071d134bf9f8f9652db"
        convention: component
        group: bodies
        test: 25
      - git: https://github.com/ratatui/ratatui
        rev: "527e1df9296e4b6d56dc665788ce558558b480c6"
        convention: angular
        group: bodies
        test: 25
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 1000}
    split: {by: replay, test: 100, valid: 100}
    systems: [floor, nngen, zero_shot, recent, arc_pr, draft, commitwright, commitwright_tuned]
    reference: commitwright_tuned

  # A large general-purpose model writes and judges, through batch files: see docs/judging.md.
  replay_large:
    sources: &replayed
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
      - git: https://github.com/jquery/jquery
        rev: "51eb576cca6ffce252dc152bf8e91d5230a0d887"
        convention: component
      - git: https://github.com/pallets/flask
        rev: "2ac89889f4cc330eabd50f295dcef02828522c69"
        convention: free
      - git: https://github.com/angular/angular-cli
        rev: "9a1b250bbd3617ce66ff67730075dcda054b5e79"
        convention: angular
      - git: https://github.com/golang/tools
        rev: "8f0f8c7bde0eea32e01e570a0e330c60a0cbaecc"
        convention: component
      - git: https://github.com/libssh2/libssh2
        rev: "250045f77ad9c906f65d9071d134bf9f8f9652db"
        convention: component
      - git: https://github.com/ratatui/ratatui
        rev: "527e1df9296e4b6d56dc665788ce558558b480c6"
        convention: angular
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 1000}
    split: {by: replay, skip: 3, test: 15, every: 6, valid: 0}
    model: "batch:large"
    writer: {diff_chars: 24000, max_tokens: 100}  # arc_pr gets as much of the diff as the command's systems
    systems: [floor, draft, recent, arc_pr, commitwright]
    imported:
      aicommits: {file: metrics/replay_large/answers/aicommits.jsonl}
    reference: commitwright
    judge: {model: "batch:large", against: [recent, arc_pr]}

  # The same on the 100 commits before those, to try a change on. Git ignores its results.
  replay_tuning:
    sources: *replayed
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 1100}
    split: {by: replay, skip: 100, test: 6, every: 16, valid: 0}
    model: "batch:large"
    writer: {diff_chars: 24000, max_tokens: 100}
    systems: [floor, draft, recent, arc_pr, commitwright]
    reference: commitwright
    judge: {model: "batch:large", against: recent}

  # Models that run in the process. Only the judge is reached through batch files.
  replay_local:
    sources: *replayed
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 100}
    split: {by: replay, test: 6, every: 18, valid: 0}
    model: "local:HuggingFaceTB/SmolLM3-3B"
    systems: [draft, recent, commitwright, commitwright_1700m, commitwright_135m]
    reference: commitwright
    judge: {model: "batch:large", against: recent}

  # The tiny model, tuned on the commits before the test window.
  replay_tuned:
    sources: *replayed
    filters: {format: null, drop_bots: true, drop_routine: true, newest: 160}
    split: {by: replay, test: 12, every: 8, valid: 6}
    systems: [draft, commitwright_tuned]
    reference: commitwright_tuned
    judge: {model: "batch:large", against: draft}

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
  encoder: sentence-transformers/all-MiniLM-L6-v2

writer:
  model: local:HuggingFaceTB/SmolLM2-135M-Instruct
  rendering: best
  trial_commits: 24
  diff_chars: 1000
  max_tokens: 40
  temperature: 0.0
  top_p: 1.0
  repeats: 1

tuning:
  commits: 2400
  held_back: 60
  epochs: 1
  minutes: null
  learning_rate: 0.001
  batch_size: 4
  seed: 0

what_why:
  labels: ../shared/data/what-why
  encoder: google-bert/bert-base-uncased
  epochs: 6

race:
  model: google/flan-t5-small
  commits: 1200
  max_tokens: 128
  epochs: 1
  minutes: null
  learning_rate: 0.0005
  batch_size: 8
  seed: 0

# The stages that exist. `chat` and `completion` name a template of your own: rag: {chat: my-prompt.txt}
systems:
  floor: {}
  nngen: {}
  zero_shot: {}
  zero_shot_format: {}
  rag: {}
  arc_pr: {}
  arc_pr_golden: {}
  race: {}
  eri_zero_shot: {}
  eri_zero_shot_360m: {method: eri_zero_shot, model: "local:HuggingFaceTB/SmolLM2-360M-Instruct"}
  eri_fixed: {}
  eri_lexical: {examples: 1}
  eri_lexical_5: {method: eri_lexical, examples: 5}
  eri_semantic: {examples: 1}
  recent: {}
  draft: {}
  commitwright: {}
  commitwright_1700m: {method: commitwright, model: "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"}
  commitwright_135m: {method: commitwright, model: "local:HuggingFaceTB/SmolLM2-135M-Instruct"}
  commitwright_tuned: {}

# make ablation NAME=chunks
ablations:
  chunks:
    corpus: angular
    systems: [rag]
    parameter: embedding.chunk_size
    values: {"500": 500, "1000": 1000, "2500": 2500, none: null}
    fixed: {writer.rendering: completion}
  embeddings:
    corpus: angular
    systems: [rag]
    parameter: embedding.model
    values:
      e5-small-v2: intfloat/e5-small-v2
      all-MiniLM-L6-v2: sentence-transformers/all-MiniLM-L6-v2
      mxbai-embed-large-v1: mixedbread-ai/mxbai-embed-large-v1
    fixed: {writer.rendering: completion, embedding.chunk_size: null, corpus.filters.max_diff_chars: 600}
    pool: 1000
  examples:
    corpus: angular
    systems: [eri_lexical]
    parameter: systems.eri_lexical.examples
    values: {"1": 1, "3": 3, "5": 5, "10": 10}
    fixed: {writer.rendering: completion}
  filter:
    corpus: mcmd
    systems: [eri_lexical, eri_semantic]
    parameter: corpus.pool
    values: {"on": {min_tokens: 11.3, what_why: true}, "off": {min_tokens: 0, what_why: false}}
    fixed: {writer.rendering: completion}
    pool: 2400

# These change how a run goes and never what it gives, so no stage depends on them.
runtime:
  runner: threads
  launch: null
  concurrency: 8
  deadline_seconds: 120
  port: 4200
  every_minutes: 60
  # docs/cost.md describes these two. A price is for a million tokens; check it against your provider's list.
  spending_cap: null
  prices:
    "openai:gpt-3.5-turbo": {input: 0.5, output: 1.5}
    "openai:gpt-4.1-mini": {input: 0.4, output: 1.6}
