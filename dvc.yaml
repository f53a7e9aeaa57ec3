# The only DAG. docs/architecture.md draws it, and says why `resolve` and `assemble` exist.
vars:
  - lib: src/commitwright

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
        - data/${item}/plan/sources.json
        - flows/collect.py
        - stages/collect.py
        - ${lib}/changes/diff.py
        - ${lib}/changes/roles.py
        - ${lib}/changes/secrets
        - ${lib}/conventions
        - ${lib}/corpora
        - ${lib}/git/history.py
        - ${lib}/git/repo.py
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
        - data/${item}/commits
        - stages/prepare.py
        - ${lib}/conventions
        - ${lib}/corpora/spec.py
        - ${lib}/corpora/splits.py
      outs:
        - data/${item}/dataset.parquet
        - metrics/${item}/corpus.json: {cache: false}

  finetune:
    foreach: ${selected}
    do:
      cmd: stages/python stages.finetune ${item}
      params: [classifier.encoder]
      deps:
        - data/${item}/plan/finetune.json
        - data/${item}/dataset.parquet
        - stages/finetune.py
        - ${lib}/changes/shorten.py
        - ${lib}/classify/encoder.py
        - ${lib}/training.py
      outs:
        - data/${item}/encoder

  classify:
    foreach: ${selected}
    do:
      cmd: stages/python stages.classify ${item}
      deps:
        - data/${item}/plan/classify.json
        - data/${item}/dataset.parquet
        - data/${item}/encoder
        - stages/classify.py
        - ${lib}/changes
        - ${lib}/classify/encoder.py
        - ${lib}/classify/features.py
        - ${lib}/classify/linear.py
        - ${lib}/classify/rules.py
        - ${lib}/evaluate/classification.py
        - ${lib}/training.py
      outs:
        - data/${item}/labels
        - metrics/${item}/classifier.json: {cache: false}

  embed:
    foreach: ${selected}
    do:
      cmd: stages/python stages.embed ${item}
      params: [embedding, writer.trial_commits]
      deps:
        - data/${item}/plan/embed.json
        - data/${item}/dataset.parquet
        - flows/embed.py
        - stages/embed.py
        - stages/queries.py
        - ${lib}/retrieve/__init__.py
        - ${lib}/retrieve/embedding.py
      outs:
        - data/${item}/vectors

  index:
    foreach: ${selected}
    do:
      cmd: stages/python stages.index ${item}
      deps:
        - data/${item}/vectors
        - stages/index.py
        - ${lib}/retrieve/dense.py
      outs:
        - data/${item}/index

  retrieve_dense:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_dense ${item}
      params: [retrieval, writer.trial_commits]
      deps:
        - data/${item}/dataset.parquet
        - data/${item}/plan/race_lessons.json
        - data/${item}/vectors
        - data/${item}/index
        - stages/queries.py
        - stages/retrieve_dense.py
        - ${lib}/history/recall.py
        - ${lib}/retrieve/dense.py
      outs:
        - data/${item}/neighbours/dense

  retrieve_nngen:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_nngen ${item}
      deps:
        - data/${item}/plan/nngen.json
        - data/${item}/dataset.parquet
        - stages/retrieve_nngen.py
        - ${lib}/retrieve/nngen.py
      outs:
        - data/${item}/neighbours/nngen

  retrieve_history:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_history ${item}
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/history.json
        - data/${item}/dataset.parquet
        - stages/queries.py
        - stages/retrieve_history.py
        - ${lib}/changes
        - ${lib}/classify/features.py
        - ${lib}/classify/linear.py
        - ${lib}/classify/rules.py
        - ${lib}/conventions
        - ${lib}/corpora/routine.py
        - ${lib}/evaluate/replay.py
        - ${lib}/git/history.py
        - ${lib}/git/repo.py
        - ${lib}/history
        - ${lib}/retrieve/__init__.py
        - ${lib}/retrieve/bm25.py
        - ${lib}/retrieve/nngen.py
        - ${lib}/systems/case.py
      outs:
        - data/${item}/neighbours/history

  what_why:
    foreach: ${selected}
    do:
      cmd: stages/python stages.what_why ${item}
      deps:
        - data/${item}/plan/what_why.json
        - stages/what_why.py
        - ${lib}/classify/what_why
        - ${lib}/training.py
      outs:
        - data/${item}/what_why

  curate:
    foreach: ${selected}
    do:
      cmd: stages/python stages.curate ${item}
      deps:
        - data/${item}/plan/curate.json
        - data/${item}/dataset.parquet
        - data/${item}/what_why
        - stages/curate.py
        - ${lib}/corpora/spec.py
      outs:
        - data/${item}/candidates

  filter_pool:
    foreach: ${selected}
    do:
      cmd: stages/python stages.filter_pool ${item}
      deps:
        - data/${item}/plan/pool.json
        - data/${item}/dataset.parquet
        - data/${item}/what_why
        - stages/filter_pool.py
      outs:
        - data/${item}/pool

  retrieve_lexical:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_eri ${item} lexical
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/lexical.json
        - data/${item}/dataset.parquet
        - data/${item}/pool
        - stages/queries.py
        - stages/retrieve_eri.py
        - ${lib}/changes
        - ${lib}/retrieve/lexical.py
      outs:
        - data/${item}/neighbours/lexical

  retrieve_semantic:
    foreach: ${selected}
    do:
      cmd: stages/python stages.retrieve_eri ${item} semantic
      params: [writer.trial_commits]
      deps:
        - data/${item}/plan/semantic.json
        - data/${item}/dataset.parquet
        - data/${item}/pool
        - stages/queries.py
        - flows/embed.py
        - stages/retrieve_eri.py
        - ${lib}/changes
        - ${lib}/retrieve/dense.py
        - ${lib}/retrieve/embedding.py
        - ${lib}/retrieve/semantic.py
      outs:
        - data/${item}/neighbours/semantic

  race:
    foreach: ${selected}
    do:
      cmd: stages/python stages.race ${item}
      deps:
        - data/${item}/plan/race.json
        - data/${item}/dataset.parquet
        - data/${item}/neighbours/dense
        - stages/race.py
        - ${lib}/changes/diff.py
        - ${lib}/systems/race
        - ${lib}/training.py
        - ${lib}/tuning/race.py
      outs:
        - data/${item}/race

  import_outputs:
    foreach: ${selected}
    do:
      cmd: stages/python stages.import_outputs ${item}
      deps:
        - data/${item}/plan/imported.json
        - data/${item}/plan/wordnet.json
        - data/${item}/commits
        - data/${item}/dataset.parquet
        - stages/import_outputs.py
        - ${lib}/corpora/imported.py
        - ${lib}/evaluate
      outs:
        - data/${item}/imported

  lessons:
    foreach: ${selected}
    do:
      cmd: stages/python stages.lessons ${item}
      deps:
        - data/${item}/plan/lessons.json
        - data/${item}/dataset.parquet
        - stages/lessons.py
        - ${lib}/changes
        - ${lib}/classify/features.py
        - ${lib}/classify/linear.py
        - ${lib}/classify/rules.py
        - ${lib}/conventions
        - ${lib}/corpora/routine.py
        - ${lib}/git/history.py
        - ${lib}/git/repo.py
        - ${lib}/history
        - ${lib}/retrieve/bm25.py
      outs:
        - data/${item}/lessons

  tune:
    foreach: ${selected}
    do:
      cmd: stages/python stages.tune ${item}
      deps:
        - data/${item}/plan/tune.json
        - data/${item}/lessons
        - stages/tune.py
        - ${lib}/systems/commitwright/digest.py
        - ${lib}/systems/commitwright/prompt.py
        - ${lib}/systems/draft
        - ${lib}/training.py
        - ${lib}/tuning/adapt.py
        - ${lib}/tuning/kept.py
        - ${lib}/tuning/lessons.py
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
        - data/${item}/dataset.parquet
        - data/${item}/labels
        - data/${item}/neighbours
        - data/${item}/pool
        - data/${item}/race
        - data/${item}/tuned
        - stages/assemble.py
        - stages/queries.py
        - ${lib}/retrieve/dense.py
        - ${lib}/systems/__init__.py
      outs:
        - data/${item}/cases

  generate:
    matrix:
      corpus: ${selected}
      system: ${systems}
    cmd: stages/python stages.generate ${item.corpus} ${item.system}
    deps:
      # The plan holds this system's own code, templates and model.
      - data/${item.corpus}/plan/systems/${item.system}.json
      - data/${item.corpus}/cases/${item.system}.parquet
      - flows/generate.py
      - stages/generate.py
      - ${lib}/changes
      - ${lib}/classify/rules.py
      - ${lib}/conventions
      - ${lib}/evaluate/cost.py
      - ${lib}/evaluate/rouge.py
      - ${lib}/evaluate/tokens.py
      - ${lib}/history/context.py
      - ${lib}/writers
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
        - data/${item}/plan/wordnet.json
        - data/${item}/neighbours/history
        - data/${item}/dataset.parquet
        - data/${item}/imported
        - data/${item}/predictions
        - stages/score.py
        - ${lib}/changes
        - ${lib}/conventions
        - ${lib}/evaluate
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
        - data/${item}/statistics.parquet
        - data/${item}/imported
        - data/${item}/predictions
        - data/${item}/plan/systems
        - data/${item}/plan/report.json
        - data/${item}/cases
        - data/${item}/dataset.parquet
        - metrics/${item}/classifier.json
        - flows/report.py
        - stages/report.py
        - stages/results.py
        - ${lib}/changes
        - ${lib}/conventions
        - ${lib}/documents.py
        - ${lib}/evaluate
        - ${lib}/git/repo.py
        - ${lib}/history/context.py
        - ${lib}/pages
        - ${lib}/report
        - ${lib}/study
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
