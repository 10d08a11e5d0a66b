# Each target sets up its own virtual environment from nothing. PYTHON must be 3.11 or later.
PYTHON ?= python3
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
TEST := .venv-test/$(BIN)
DEMO := .venv-demo/$(BIN)

EXTRAS_test := dev,distill,import,rerank
EXTRAS_demo := distill
EXTRAS_bench := bench,distill,rerank

.PHONY: demo test lint bench clean

demo: .venv-demo/installed
	@$(DEMO)/vaultkit index --vault sample-vault --json 2>/dev/null | grep -q '"hybrid"' \
		|| $(DEMO)/vaultkit model pull --vault sample-vault \
		|| $(DEMO)/vaultkit model distill \
		|| echo "No embedding model could be had, so this demo is keyword-only."
	$(DEMO)/vaultkit search "how do we retry failed payments" --vault sample-vault

test: .venv-test/installed
	$(TEST)/python -m pytest -n auto $(PYTEST_ARGS)

lint: .venv-test/installed
	$(TEST)/ruff check .
	$(TEST)/ruff format --check .
	$(TEST)/mypy --strict vaultkit
	$(TEST)/lint-imports

bench: .venv-bench/installed
	.venv-bench/$(BIN)/python -m tests.benchmarks $(BENCH_ARGS)

clean:
	rm -rf .venv-test .venv-demo .venv-bench sample-vault/.vaultkit

.venv-%/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "vaultkit needs Python 3.11 or later; try make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv-$*
	.venv-$*/$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[$(EXTRAS_$*)]"
	@touch $@
