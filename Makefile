PYTHON ?= python3
TO = data/batches
OLD = HEAD
NEW = workspace
INSTALLED := .venv/installed
NODE_TOOLS := tests/tools/node_modules/installed
PYTEST := OMP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= .venv/bin/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

.PHONY: install repro serve preset ablation test drills lint docs benchmark gpu-check
.PHONY: estimate batch-export batch-export-judge batch-import compare claims

repro: $(INSTALLED)
	@stages/python flows.reproduce $(CORPUS)

install: $(INSTALLED)

serve: $(INSTALLED)
	@stages/python flows.serve

preset: $(INSTALLED)
	@stages/python stages.preset $(NAME)

ablation: $(INSTALLED)
	@stages/python stages.ablate $(NAME)

estimate: $(INSTALLED)
	@stages/python stages.estimate $(CORPUS)

batch-export: $(INSTALLED)
	@mkdir -p "$(TO)" && stages/python stages.batch export "$(TO)" $(CORPUS)

batch-export-judge: $(INSTALLED)
	@mkdir -p "$(TO)" && stages/python stages.batch export-judge "$(TO)" $(CORPUS)

batch-import: $(INSTALLED)
	@stages/python stages.batch import $(FROM)

compare: $(INSTALLED)
	@stages/python stages.compare "$(OLD)" "$(NEW)" $(if $(METRIC),--metric $(METRIC)) $(if $(CORPUS),--corpus $(CORPUS))

claims: $(INSTALLED)
	@stages/python stages.claims $(CORPUS)

test: $(INSTALLED) $(NODE_TOOLS)
	$(PYTEST) --ignore tests/drills

drills: $(INSTALLED)
	$(PYTEST) tests/drills

lint: $(INSTALLED)
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports

docs: $(INSTALLED)
	stages/python docs.reference > docs/reference.md

benchmark: $(INSTALLED)
	@stages/python benchmarks $(PARTS)

gpu-check: $(INSTALLED)
	@stages/python benchmarks.gpu

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --constraint constraints.txt --editable '.[dev]'
	@.venv/bin/python -c 'from commitwright.evaluation.metrics import wordnet; wordnet.install()'
	@.venv/bin/python -m compileall -q src stages flows
	@touch $@

# Without npm, the tests against husky, lefthook and commitlint skip. Install scripts would put hooks into this clone.
$(NODE_TOOLS): tests/tools/package.json
	@if command -v npm >/dev/null; then npm install --prefix tests/tools --no-package-lock --ignore-scripts --silent && touch $@; fi
