PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint bench pin

demo: .venv/product
	$(BIN)/resolveai demo

test: .venv/development
	$(BIN)/pytest --numprocesses auto

lint: .venv/development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: .venv/development
	$(BIN)/python -m tests.benchmarks

# Rewrites the pins from pyproject.toml.
pin: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --no-header --no-annotate --python-version 3.11 \
		--all-extras --group dev --output-file constraints.txt pyproject.toml

INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python .venv --constraint constraints.txt

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt uv

.venv/product: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable .
	touch $@

.venv/development: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --editable '.[mcp,oidc]' --group dev
	touch $@
