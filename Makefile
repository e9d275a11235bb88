# Needs Python 3.11 or later with venv. `make run SETUP="--method esm-fast"` sets up less.
PYTHON ?= python3
SETUP ?=
SERVE ?=
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: setup run test

setup: .venv/run.stamp
	@scripts/install-programs.sh run
	@$(BIN)/dislocate setup $(SETUP)

run: setup
	@$(BIN)/dislocate serve $(SERVE)

test: .venv/test.stamp
	@scripts/install-programs.sh test
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/python -m pytest

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed.")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Python packages (about 150 MB to download)."
	@$(INSTALL) .
	@touch $@

.venv/test.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Python packages. The tests also download 3.2 GB of ESM-2 checkpoints, once."
	@$(INSTALL) '.[test]'
	@touch $@ .venv/run.stamp
