PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint bench fuzz schema docs

demo: $(VENV)/.installed
	@$(BIN)/reviewbot demo

test: $(VENV)/.installed-dev
	$(BIN)/pytest -q -n auto -rs

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make bench [ARGS="--part commands"]
BUILDER ?= ../shared/tools/big-tree
bench: $(VENV)/.installed
	$(BIN)/python -m bench.run "$(BUILDER)" $(ARGS)

# make fuzz TARGET=NAME [SECONDS=600] [ARGS=FILE, to run only an input that it saved]
# NAME: recipes, cookbook_pages, documents, replies, signoff_parser, shell_parser, shell_interpreter
SECONDS ?= 600
fuzz: $(VENV)/.installed-dev
	$(BIN)/pip install -q atheris
	$(BIN)/python -m fuzz.$(or $(TARGET),recipes) -max_total_time=$(SECONDS) $(ARGS)

schema: $(VENV)/.installed
	$(BIN)/python -m reviewbot.policy.schema > policies/policy.schema.json

docs: $(VENV)/.installed-dev
	$(BIN)/python -m tests.support.manual

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "reviewbot needs Python 3.11 or later; set PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q --disable-pip-version-check -e '.[dev]'
	@touch $@ $(VENV)/.installed
