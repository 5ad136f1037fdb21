# `make run` and `make test` set up a virtual environment of their own at the first call.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint clean

run: .venv/product
	$(BIN)/relsift run --data examples/own_text/news --relations examples/own_text/relations.tsv -o out/example
	$(BIN)/relsift extract out/example examples/own_text/more -o out/found.jsonl --facts-out out/found.tsv
	@head -n 11 out/found.tsv | cut -f 1-4,6

test: .venv/tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder

lint: .venv/tools
	PATH="$(CURDIR)/$(BIN):$$PATH" .ci/lint

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: .venv/product examples/plugin/pyproject.toml
	$(BIN)/pip install --quiet --editable ".[dev$(EXTRAS)]" --editable examples/plugin
	touch $@

clean:
	rm -rf .venv build dist *.egg-info
