# Every target first does whatever set-up is missing.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test oldest lint bench pictures bundle prove-bundle setup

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

# In an environment of its own, so that no tool of development is swept in.
bundle: build/venv/.bundle
	@sh .ci/system-packages qt
	@sh .ci/system-packages binutils
	build/venv/bin/python -m PyInstaller --noconfirm --log-level WARN .ci/bundle/bayesgui.spec

prove-bundle: bundle setup $(VENV)/.dev
	VENV=$(VENV) bash .ci/bundle/prove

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

build/venv/.bundle: pyproject.toml
	@sh .ci/system-packages python $(PYTHON)
	$(PYTHON) -m venv --clear build/venv
	build/venv/bin/python -m pip install --quiet --editable '.[bundle]'
	@touch $@
