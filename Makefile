PYTHON ?= python3
BIN := .venv/bin
RUNNABLE := .venv/.runnable
READY := .venv/.ready
# Set-up reads nothing from stdin, which belongs to a piped `make run`.
INSTALL := </dev/null $(BIN)/pip install --quiet --no-compile --constraint constraints.txt --editable
BENCH := .venv/bench
TAVERN := .sillytavern
SYNAPSE := .venv/synapse
SYNAPSE_VERSION := 1.163.2
# Twice CI's two cores, since many tests wait for another process.
WORKERS ?= 4
PYTEST := $(BIN)/pytest -q -n $(WORKERS) --dist worksteal

.PHONY: run test pytest test-fast soak chaos lint format docs fixture bench eval sillytavern synapse

run: $(RUNNABLE)
	@$(BIN)/kin chat

# Side by side, since mypy uses only one core.
test: $(READY)
	@$(MAKE) --no-print-directory -j 2 lint pytest

pytest: $(READY)
	$(PYTEST)

test-fast: $(READY)
	$(PYTEST) -m "not (daemon or browser or sim or chaos)"

# Twenty-four lives, which come to more than ten years.
soak: $(READY)
	$(BIN)/python -m tests.sim --soak 24 --days 153 $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

docs: $(READY)
	$(BIN)/python -m kind.protocol.reference > docs/reference/socket.md
	$(BIN)/python -m kind.cli.reference > docs/reference/cli.md
	$(BIN)/python -m actors.metrics_reference > docs/reference/metrics.md

# Stores a home of this version, which every later one must open.
fixture: $(READY)
	$(BIN)/python -m tests.compat.make_fixture

chaos: $(READY)
	KIN_CHAOS=full KIN_CHAOS_SEED=$(SEED) $(BIN)/pytest -q -s --timeout 3600 tests/chaos

bench: $(READY) $(BENCH)/.ready
	$(BIN)/python -m tests.bench "$(or $(DATA),$(error Name the folder of data: make bench DATA=folder))" --python $(BENCH)/bin/python $(ARGS)

# Made-up lives, against the model that the environment names.
eval: $(READY)
	@$(BIN)/python -m tests.eval $(LIVES) $(ARGS)

# Real SillyTavern, in Chromium. Its cases are not named test_*.py, so `make test` leaves them out.
sillytavern: $(READY) $(TAVERN)/.ready
	KIN_TEST_NO_SKIPS=1 $(BIN)/pytest -q --timeout 600 tests/sillytavern/cases.py $(ARGS)

$(TAVERN)/.ready:
	npm install --prefix $(TAVERN) --no-package-lock --ignore-scripts --no-audit --no-fund sillytavern@1.19.0
	@touch $@

# The Matrix server that tests/scenarios/test_matrix.py runs. Without it those tests skip.
synapse: $(SYNAPSE)/.ready-$(SYNAPSE_VERSION)

$(SYNAPSE)/.ready-$(SYNAPSE_VERSION):
	$(PYTHON) -m venv $(SYNAPSE)
	$(SYNAPSE)/bin/pip install --quiet matrix-synapse==$(SYNAPSE_VERSION)
	@touch $@

# mem0 and the model server get a venv of their own.
$(BENCH)/.ready: tests/bench/requirements.txt
	$(PYTHON) -m venv $(BENCH)
	$(BENCH)/bin/pip install --quiet --requirement $<
	-$(BENCH)/bin/python -m spacy download en_core_web_sm
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kin needs Python 3.11 or later: try make PYTHON=python3.11")'
	@$(PYTHON) -m venv .venv

# Python compiles what a chat imports, which is a small part of what is installed.
$(RUNNABLE): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Setting up .venv ..." >&2
	@$(INSTALL) .
	@touch $@

# Compiled beforehand, or the first test to import a library would pay for it against a deadline.
$(READY): pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Setting up .venv with the test tools ..." >&2
	@$(INSTALL) '.[dev]'
	@$(BIN)/python -m compileall -qq -j 0 .venv/lib
	@touch $@ $(RUNNABLE)
