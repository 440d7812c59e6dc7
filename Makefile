PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/base
	$(BIN)/earmark download
	@printf "\nWithout a list:\n"
	@$(BIN)/earmark transcribe examples/sample.opus
	@printf "\nWith examples/sample.terms.txt:\n"
	@$(BIN)/earmark transcribe examples/sample.opus --vocab examples/sample.terms.txt

test: $(VENV)/dev
	$(BIN)/pytest

lint: $(VENV)/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --editable .
	touch $@

$(VENV)/dev: $(VENV)/base
	$(BIN)/pip install --editable '.[dev]'
	touch $@
