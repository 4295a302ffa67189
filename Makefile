# Every target first does whatever set-up is missing.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test oldest lint bench pictures setup

run: setup
	$(BIN)/python main.py $(FILE)

test: setup $(VENV)/.dev
	$(BIN)/python -m pytest -q -n 2

oldest: setup
	bash .ci/oldest

lint: setup $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks $(ONLY)

pictures: setup $(VENV)/.dev
	$(BIN)/python -m tests.pictures

setup: $(VENV)/.run
	@sh .ci/system-packages qt

$(VENV)/.run: pyproject.toml
	@sh .ci/system-packages python $(PYTHON)
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: $(VENV)/.run
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@
