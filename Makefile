PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraints constraints.txt --editable

.PHONY: demo test test-storing test-rest pins newest install install-all

demo: install
	$(BIN)/cuegraph kg load
	printf '%s\n' 'What is this dialog?' 'Is there a shortcut for that?' | $(BIN)/cuegraph ask --video v12 --t 34

test: install-all
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(MAKE) --jobs=2 --no-print-directory test-storing test-rest

# Two halves of about the same length, each with a Neo4j of its own.
STORING := tests/kg tests/manuals tests/product

test-storing:
	$(BIN)/pytest --quiet $(STORING)

test-rest:
	$(BIN)/pytest --quiet $(addprefix --ignore=,$(STORING))

pins: | $(BIN)/uv
	$(BIN)/python -m tools.check_pins

newest: | $(BIN)/uv
	UV=$(BIN)/uv bash tools/try_newest.sh

install: .venv/installed
install-all: .venv/installed-all

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) .
	touch $@

.venv/installed-all: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) '.[train,speech,cluster,ogm,dev]'
	touch $@
