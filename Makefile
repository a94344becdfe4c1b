# Every target installs what it needs into this folder. Only Python 3.11+ and make are assumed.
PYTHON ?= python3
UV := $(or $(shell command -v uv),.tools/bin/uv)
BIN := .venv/bin
PEERS := .venv-bench/bin
# Tests start hundreds of processes, and each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run install test check check-web faults bench screenshot

run: install ## Open the local arena
	@$(BIN)/dropfour

install: .venv/.installed ## Only install

test: install ## Run the tests
	$(BIN)/pytest -q -n 2 --dist worksteal

check: install ## Lint, check types and check the layers
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --python-version 3.15 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports --no-cache

check-web: node_modules/.package-lock.json ## Lint the JavaScript and check its types; needs Node
	npm run --silent check

faults: install ## Run the tests with faults, soaks and simulations at full length
	$(BIN)/pytest -q --full --timeout 1800

bench: .venv-bench/.installed ## Measure against our peers; ONLY="solver server" picks some
	$(PEERS)/python -m benchmarks $(ONLY)

screenshot: install ## Retake the README's pictures
	$(BIN)/python docs/screenshot.py
	$(BIN)/python docs/browser_screenshot.py

.tools/bin/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dropfour needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet --disable-pip-version-check uv

node_modules/.package-lock.json: package.json package-lock.json
	npm ci --no-audit --no-fund

.venv/.installed: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --compile-bytecode --all-extras --python $(PYTHON)
	@touch $@

.venv-bench/.installed: pyproject.toml uv.lock benchmarks/peers.txt | $(UV)
	UV_PROJECT_ENVIRONMENT=.venv-bench $(UV) sync --frozen --compile-bytecode --inexact --all-extras --python $(PYTHON)
	$(UV) pip install --quiet --python $(PEERS)/python -r benchmarks/peers.txt
	@touch $@
