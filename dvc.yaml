# The only DAG. docs/architecture.md draws it, and says why `resolve` and `assemble` exist.
# No source file is listed: `resolve` follows each stage's imports, and writes their hashes into plan/code/.
# Every output is the same, byte for byte, when it is made again, so that a repeated run leaves dvc.lock as it was.
stages:
  resolve:
    foreach: ${selected}
    do:
      desc: Checks params.yaml, and pins sources, models and code
      cmd: stages/python stages.resolve ${item}
      always_changed: true
      outs:
        - data/${item}/plan

  collect:
    foreach: ${selected}
    do:
      desc: Reads and filters the commits
      cmd: stages/python stages.collect ${item}
      params:
        - corpora.${item}.sources
        - corpora.${item}.filters
      deps:
        - data/${item}/plan/code/collect.json
        - data/${item}/plan/sources.json
      outs:
        - data/${item}/commits

  prepare:
    foreach: ${selected}
    do:
      desc: Splits them into training, validation and test sets
      cmd: stages/python stages.prepare ${item}
      params:
        - corpora.${item}.filters
        - corpora.${item}.sources
        - corpora.${item}.split
      deps:
        - data/${item}/plan/code/prepare.json
        - data/${item}/commits
      outs:
        - data/${item}/dataset.parquet
        - metrics/${item}/corpus.json: {cache: false}

  finetune:
    foreach: ${selected}
    do:
      desc: Trains the encoder that predicts a commit's type
      cmd: stages/python stages.finetune ${item}
      params: [classifier.encoder]
      deps:
        - data/${item}/plan/code/finetune.json
        - data/${item}/plan/finetune.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/encoder

  classify:
    foreach: ${selected}
    do:
      desc: Predicts each commit's type
      cmd: stages/python stages.classify ${item}
      deps:
        - data/${item}/plan/code/classify.json
        - data/${item}/plan/classify.json
        - data/${item}/dataset.parquet
        - data/${item}/encoder
      outs:
        - data/${item}/labels
        - metrics/${item}/classifier.json: {cache: false}

  embed:
    foreach: ${selected}
    do:
      desc: Embeds the diffs
      cmd: stages/python stages.embed ${item}
      params: [embedding, writer.trial_commits]
      deps:
        - data/${item}/plan/code/embed.json
        - data/${item}/plan/embed.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/vectors

  retrieve_dense:
    foreach: ${selected}
    do:
      desc: Finds similar commits by their vectors
      cmd: stages/python stages.steps ${item} index retrieve_dense
      params: [retrieval.hits, writer.trial_commits]
      deps:
        - data/${item}/plan/code/index.json
        - data/${item}/plan/code/retrieve_dense.json
        - data/${item}/plan/race_commits.json
        - data/${item}/dataset.parquet
        - data/${item}/vectors
      outs:
        - data/${item}/neighbours/dense

  retrieve_sparse:
    foreach: ${selected}
    do:
      desc: Finds similar commits by their words
      cmd: stages/python stages.steps ${item} retrieve_nngen retrieve_history tuning_examples
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/code/retrieve_nngen.json
        - data/${item}/plan/code/retrieve_history.json
        - data/${item}/plan/code/tuning_examples.json
        - data/${item}/plan/nngen.json
        - data/${item}/plan/history.json
        - data/${item}/plan/tuning_examples.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/neighbours/nngen
        - data/${item}/neighbours/history
        - data/${item}/tuning_examples

  what_why:
    foreach: ${selected}
    do:
      desc: Trains the filter of messages that say what and why
      cmd: stages/python stages.what_why ${item}
      deps:
        - data/${item}/plan/code/what_why.json
        - data/${item}/plan/what_why.json
      outs:
        - data/${item}/what_why

  retrieve_eri:
    foreach: ${selected}
    do:
      desc: Filters and searches ERICommitter's examples
      cmd: stages/python stages.steps ${item} curate filter_pool retrieve_eri:lexical retrieve_eri:semantic
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/code/curate.json
        - data/${item}/plan/code/filter_pool.json
        - data/${item}/plan/code/retrieve_eri.json
        - data/${item}/plan/curate.json
        - data/${item}/plan/pool.json
        - data/${item}/plan/lexical.json
        - data/${item}/plan/semantic.json
        - data/${item}/dataset.parquet
        - data/${item}/what_why
      outs:
        - data/${item}/candidates
        - data/${item}/pool
        - data/${item}/neighbours/lexical
        - data/${item}/neighbours/semantic

  train_writer:
    foreach: ${selected}
    do:
      desc: Trains RACE, or tunes the local model
      cmd: stages/python stages.steps ${item} race tune
      deps:
        - data/${item}/plan/code/race.json
        - data/${item}/plan/code/tune.json
        - data/${item}/plan/race.json
        - data/${item}/plan/tune.json
        - data/${item}/dataset.parquet
        - data/${item}/neighbours/dense
        - data/${item}/tuning_examples
      outs:
        - data/${item}/race
        - data/${item}/tuned

  assemble:
    foreach: ${selected}
    do:
      desc: Gathers each system's inputs
      cmd: stages/python stages.assemble ${item}
      params:
        - classifier.use
        - corpora.${item}.filters
        - corpora.${item}.systems
        - systems
        - writer.trial_commits
      deps:
        - data/${item}/plan/code/assemble.json
        - data/${item}/dataset.parquet
        - data/${item}/labels
        - data/${item}/neighbours
        - data/${item}/pool
        - data/${item}/race
        - data/${item}/tuned
      outs:
        - data/${item}/inputs

  generate:
    foreach: ${selected}
    do:
      desc: Has each system write its messages
      cmd: stages/python stages.each_system ${item}
      deps:
        - data/${item}/plan/code/each_system.json
        - data/${item}/plan/systems
        - data/${item}/inputs
      outs:
        - data/${item}/predictions: {persist: true}
        - data/${item}/generated.json: {persist: true}

  score:
    foreach: ${selected}
    do:
      desc: Measures the written and the imported messages
      cmd: stages/python stages.steps ${item} import_outputs score
      params:
        - corpora.${item}.sources
        - corpora.${item}.filters
        - corpora.${item}.systems
      deps:
        - data/${item}/plan/code/import_outputs.json
        - data/${item}/plan/code/score.json
        - data/${item}/plan/imported.json
        - data/${item}/plan/wordnet.json
        - data/${item}/neighbours/history
        - data/${item}/dataset.parquet
        - data/${item}/commits
        - data/${item}/predictions
      outs:
        - data/${item}/imported
        - data/${item}/statistics.parquet

  report:
    foreach: ${selected}
    do:
      desc: Writes the scores, the plots and the page
      cmd: stages/python stages.report ${item}
      params:
        - corpora.${item}.reference
        - classifier
        - embedding
        - retrieval
        - writer
      deps:
        - data/${item}/plan/code/report.json
        - data/${item}/statistics.parquet
        - data/${item}/imported
        - data/${item}/predictions
        - data/${item}/plan/systems
        - data/${item}/plan/report.json
        - data/${item}/inputs
        - data/${item}/dataset.parquet
        - metrics/${item}/classifier.json
      plots:
        - data/${item}/plots/ranking.json:
            {template: bar_horizontal_sorted, x: subject_rouge_l, y: system, title: Subject ROUGE-L}
        - data/${item}/plots/confusion.json:
            {template: confusion, x: true_type, y: written_type, title: Types written by the reference system}
        - data/${item}/plots/charts
      metrics:
        - metrics/${item}/summary.json: {cache: false}
      outs:
        - data/${item}/built.json
        - data/${item}/predictions.json
        - metrics/${item}/scores.json: {cache: false}
        - metrics/${item}/groups.json: {cache: false}
        - metrics/${item}/confusion.json: {cache: false}
        - metrics/${item}/repositories.json: {cache: false}
        - metrics/${item}/run.json: {cache: false}

  grade:
    foreach: ${selected}
    do:
      desc: Has the corpus's judge grade the messages
      cmd: stages/python stages.grade ${item}
      deps:
        - data/${item}/plan/code/grade.json
        - data/${item}/plan/grade.json
        - data/${item}/predictions.json
      outs:
        - data/${item}/grades
