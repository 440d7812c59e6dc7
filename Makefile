PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo quick test lint docs

demo: $(VENV)/base
	$(BIN)/earmark download
	@printf "\nWithout a list:\n"
	@$(BIN)/earmark transcribe examples/sample.opus
	@printf "\nWith examples/sample.terms.txt:\n"
	@$(BIN)/earmark transcribe examples/sample.opus --vocab examples/sample.terms.txt

# The folders that start no server or command, and work through no long audio.
QUICK := biasing correcting decoding extraction language recognition scoring transcript vocabulary

quick: $(VENV)/dev
	$(BIN)/pytest -m 'not (model or browser or realdata or reference)' $(addprefix tests/,$(QUICK))

test: $(VENV)/dev
	$(BIN)/pytest

lint: $(VENV)/dev node_modules
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome lint --error-on-warnings
	node_modules/.bin/tsc

docs: $(VENV)/dev
	$(BIN)/mkdocs build

$(VENV)/base: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --prefer-binary --editable .
	touch $@

$(VENV)/dev: $(VENV)/base
	$(BIN)/pip install --prefer-binary --editable '.[dev]'
	touch $@

node_modules: package.json
	npm install --no-package-lock --no-audit --no-fund --ignore-scripts
	touch $@
