PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno
RUNNABLE := .venv/.runnable
READY := .venv/.ready

.PHONY: demo install test lint format docs screenshot lock

demo: $(RUNNABLE)
	$(BIN)/arcsearch solve examples/fill-the-pens.json

install: $(READY)

test: $(READY)
	$(BIN)/pytest -q --numprocesses auto --dist loadfile --no-loadscope-reorder

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(DENO) lint
	$(DENO) fmt --check

format: $(READY)
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
	$(DENO) fmt

docs: $(READY)
	$(BIN)/python -m arcsearch.dsl.reference docs/reference.md
	$(BIN)/python docs/picture.py > docs/result.svg
	$(BIN)/python docs/curve.py

screenshot: $(READY)
	$(BIN)/python -m docs.screenshot

# The only target that needs uv. Run it after changing the dependencies in pyproject.toml.
lock:
	uv pip compile pyproject.toml --extra play --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet -o requirements.lock

$(RUNNABLE): pyproject.toml requirements.lock arcsearch/__init__.py
	@$(PYTHON) -c 'import sys; sys.exit("arcsearch needs Python 3.11 or newer: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock -e .
	$(BIN)/python -m compileall -q arcsearch
	@touch $@

# The tools for tests and lint, which the demo does not wait for.
$(READY): $(RUNNABLE)
	$(BIN)/python -m pip install --quiet -r requirements.lock
	@touch $@
