# The only DAG. docs/architecture.md draws it, and says why `resolve` and `assemble` exist.
# No source file is listed: `resolve` follows each stage's imports, and writes their hashes into plan/code/.
stages:
  resolve:
    foreach: ${selected}
    do:
      cmd: stages/python stages.resolve ${item}
      always_changed: true
      params: [selected, "corpora.${item}", classifier, embedding, retrieval, writer, systems]
      outs:
        - data/${item}/plan

  collect:
    foreach: ${selected}
    do:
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
      cmd: stages/python stages.embed ${item}
      params: [embedding, writer.trial_commits]
      deps:
        - data/${item}/plan/code/embed.json
        - data/${item}/plan/embed.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/vectors

  index:
    foreach: ${selected}
    do:
      cmd: stages/python stages.index ${item}
      deps:
        - data/${item}/plan/code/index.json
        - data/${item}/vectors
      outs:
        - data/${item}/index

  retrieve_dense:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_dense ${item}
      params: [retrieval, writer.trial_commits]
      deps:
        - data/${item}/plan/code/retrieve_dense.json
        - data/${item}/dataset.parquet
        - data/${item}/plan/race_commits.json
        - data/${item}/vectors
        - data/${item}/index
      outs:
        - data/${item}/neighbours/dense

  retrieve_nngen:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_nngen ${item}
      deps:
        - data/${item}/plan/code/retrieve_nngen.json
        - data/${item}/plan/nngen.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/neighbours/nngen

  retrieve_history:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_history ${item}
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/code/retrieve_history.json
        - data/${item}/plan/history.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/neighbours/history

  what_why:
    foreach: ${selected}
    do:
      cmd: stages/python stages.what_why ${item}
      deps:
        - data/${item}/plan/code/what_why.json
        - data/${item}/plan/what_why.json
      outs:
        - data/${item}/what_why

  curate:
    foreach: ${selected}
    do:
      cmd: stages/python stages.curate ${item}
      deps:
        - data/${item}/plan/code/curate.json
        - data/${item}/plan/curate.json
        - data/${item}/dataset.parquet
        - data/${item}/what_why
      outs:
        - data/${item}/candidates

  filter_pool:
    foreach: ${selected}
    do:
      cmd: stages/python stages.filter_pool ${item}
      deps:
        - data/${item}/plan/code/filter_pool.json
        - data/${item}/plan/pool.json
        - data/${item}/dataset.parquet
        - data/${item}/what_why
      outs:
        - data/${item}/pool

  retrieve_lexical:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_eri ${item} lexical
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/code/retrieve_eri.json
        - data/${item}/plan/lexical.json
        - data/${item}/dataset.parquet
        - data/${item}/pool
      outs:
        - data/${item}/neighbours/lexical

  retrieve_semantic:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_eri ${item} semantic
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/code/retrieve_eri.json
        - data/${item}/plan/semantic.json
        - data/${item}/dataset.parquet
        - data/${item}/pool
      outs:
        - data/${item}/neighbours/semantic

  race:
    foreach: ${selected}
    do:
      cmd: stages/python stages.race ${item}
      deps:
        - data/${item}/plan/code/race.json
        - data/${item}/plan/race.json
        - data/${item}/dataset.parquet
        - data/${item}/neighbours/dense
      outs:
        - data/${item}/race

  import_outputs:
    foreach: ${selected}
    do:
      cmd: stages/python stages.import_outputs ${item}
      deps:
        - data/${item}/plan/code/import_outputs.json
        - data/${item}/plan/imported.json
        - data/${item}/plan/wordnet.json
        - data/${item}/commits
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/imported

  tuning_examples:
    foreach: ${selected}
    do:
      cmd: stages/python stages.tuning_examples ${item}
      deps:
        - data/${item}/plan/code/tuning_examples.json
        - data/${item}/plan/tuning_examples.json
        - data/${item}/dataset.parquet
      outs:
        - data/${item}/tuning_examples

  tune:
    foreach: ${selected}
    do:
      cmd: stages/python stages.tune ${item}
      deps:
        - data/${item}/plan/code/tune.json
        - data/${item}/plan/tune.json
        - data/${item}/tuning_examples
      outs:
        - data/${item}/tuned

  assemble:
    foreach: ${selected}
    do:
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
    matrix:
      corpus: ${selected}
      system: ${systems}
    cmd: stages/python stages.generate ${item.corpus} ${item.system}
    deps:
      - data/${item.corpus}/plan/code/generate.json
      # The plan holds this system's own code, templates and model.
      - data/${item.corpus}/plan/systems/${item.system}.json
      - data/${item.corpus}/inputs/${item.system}.parquet
    outs:
      - data/${item.corpus}/predictions/${item.system}

  score:
    foreach: ${selected}
    do:
      cmd: stages/python stages.score ${item}
      params:
        - corpora.${item}.sources
        - corpora.${item}.filters
        - corpora.${item}.systems
      deps:
        - data/${item}/plan/code/score.json
        - data/${item}/plan/wordnet.json
        - data/${item}/neighbours/history
        - data/${item}/dataset.parquet
        - data/${item}/imported
        - data/${item}/predictions
      outs:
        - data/${item}/statistics.parquet

  report:
    foreach: ${selected}
    do:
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
        - data/${item}/report.html
        - metrics/${item}/scores.json: {cache: false}
        - metrics/${item}/groups.json: {cache: false}
        - metrics/${item}/confusion.json: {cache: false}
        - metrics/${item}/repositories.json: {cache: false}
        - metrics/${item}/run.json: {cache: false}

  grade:
    foreach: ${selected}
    do:
      cmd: stages/python stages.grade ${item}
      deps:
        - data/${item}/plan/code/grade.json
        - data/${item}/plan/grade.json
        - data/${item}/predictions.json
      outs:
        - data/${item}/grades
