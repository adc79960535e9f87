PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-lowest test-adapters lint bench docs pin

demo: .venv/product
	$(BIN)/resolveai demo

test: .venv/development
	$(BIN)/pytest --numprocesses auto

# The suite, on the lowest version that pyproject.toml allows of each dependency. TESTS narrows it.
LOWEST := .venv/lowest
test-lowest: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --resolution lowest-direct --no-deps --no-annotate --all-extras \
		--output-file $(LOWEST)/pins.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/pins.txt --editable '.[mcp,oidc]' --group dev
	$(LOWEST)/bin/pytest $(TESTS)

# The adapters, on the oldest frameworks that they support.
test-adapters: $(BIN)/uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/adapters
	$(BIN)/uv pip install --quiet --python .venv/adapters --editable sdk --requirement tests/sdk/oldest.txt
	.venv/adapters/bin/pytest --override-ini addopts=--import-mode=importlib --confcutdir tests/sdk \
		tests/sdk/test_openai_agents.py tests/sdk/test_langgraph.py

lint: .venv/development
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: .venv/development
	$(BIN)/python -m tests.benchmarks

# Rewrites the generated pages under docs/reference.
docs: .venv/development
	$(BIN)/python -m tests.docs.reference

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
