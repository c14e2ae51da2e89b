# Needs only python3 (3.11 to 3.14) and make. Everything else, Java included, goes into .venv.
PYTHON ?= python3
BIN = .venv/bin
# pyserini's metadata asks for torch and more that Lucene never touches, hence pins and --no-deps.
INSTALL = $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps

# Paths reach the recipes through the environment, so they may hold spaces and quotes.
export BASELINE PMC LISTS
WORKSPACE = $(or $(LITRANK_WORKSPACE),workspace)
export LITRANK_WORKSPACE := $(WORKSPACE)

.PHONY: install demo demo-data download index lists reproduce serve cluster mcp test lint bench

install: .venv/installed

.venv/installed: requirements/runtime.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("litrank needs Python 3.11 or later: make PYTHON=python3.11")'
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 15) or sys.exit("numpy, scipy, pyjnius and other pinned packages have no wheels for Python 3.15 or later: make PYTHON=python3.14")'
	$(PYTHON) -m venv .venv
	$(INSTALL) -r requirements/runtime.txt -e .
	$(BIN)/python -m compileall -q litrank litrank/*/
	-$(BIN)/python -m litrank.warm_up
	@touch $@

.venv/with-%: requirements/%.txt .venv/installed
	$(INSTALL) -r $<
	@touch $@

demo: export LITRANK_WORKSPACE := build/demo
demo: demo-data
	$(BIN)/litrank index data/demo
	$(BIN)/litrank rank covid-19 --targets demo/drugs.txt --top 10 --format table
	$(BIN)/litrank rank hypoglycemia --targets demo/drugs.txt --until 1979 --top 10 --format table
	$(BIN)/litrank reproduce demo/*.toml --format table

# This file is the last that demo/fetch.py writes.
demo-data: data/demo/pubmed21n1298.xml.gz

data/demo/pubmed21n1298.xml.gz: | .venv/installed
	$(BIN)/python demo/fetch.py data/demo

download: install
	$(BIN)/litrank download pubmed --to "$${BASELINE:-data/pubmed}"
	$(BIN)/litrank download genes
	$(BIN)/litrank download diseases
	$(BIN)/litrank download drugs

index: install
	$(BIN)/litrank index $(if $(BASELINE),"$$BASELINE",$(if $(PMC),,data/pubmed)) $(if $(PMC),"$$PMC") $(OPTIONS)

lists: install
	$(if $(LISTS),,$(BIN)/litrank download lists)

reproduce: lists
	@mkdir -p results
	$(BIN)/litrank reproduce --lists "$${LISTS:-data/lists}" --format table
	$(BIN)/litrank reproduce --lists "$${LISTS:-data/lists}" -o results/reproduce.html 2>results/reproduce.log \
		|| { cat results/reproduce.log >&2; exit 1; }
	@set -- "$$LITRANK_WORKSPACE"/vocabularies/genes.*; if [ -f "$$1" ]; then \
		$(BIN)/litrank reproduce diseases -o results/diseases.html && echo "wrote results/diseases.html"; \
	else echo "the back-test of diseases needs the vocabularies: litrank download genes, diseases and drugs"; fi

# The demo's workspace is served where there is no other.
ifeq ($(LITRANK_WORKSPACE)$(wildcard workspace),workspace)
serve: export LITRANK_WORKSPACE := build/demo
serve: demo-data
	$(BIN)/litrank index data/demo
	@mkdir -p build/demo/vocabularies
	cp demo/drugs.txt build/demo/vocabularies/demo-drugs.txt
	$(BIN)/litrank serve $(OPTIONS)
else
serve:
	$(BIN)/litrank serve $(OPTIONS)
endif
serve: install

cluster: .venv/with-cluster

mcp: .venv/with-mcp

test: .venv/with-test .venv/with-cluster .venv/with-mcp
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(OPTIONS)

lint: .venv/with-lint .venv/with-cluster .venv/with-mcp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/python -m mypy

bench: .venv/with-bench demo-data lists
	$(BIN)/python benchmarks/run.py --lists "$${LISTS:-data/lists}" $(OPTIONS)
