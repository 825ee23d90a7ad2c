PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run voice test lint soak bench chromium test-compatibility test-webkit test-installer test-camera test-vm

run: $(VENV)/.run
	$(BIN)/companion serve $(ARGS)

# The narrator's own voice. Without it, the browser reads aloud.
voice: $(VENV)/.run
	$(BIN)/pip install --quiet --editable '.[voice]'
	$(BIN)/companion voice install $(ARGS)

test: $(VENV)/.dev chromium
	$(BIN)/pytest -n 2 $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

soak: $(VENV)/.dev
	SOAK=1 $(BIN)/pytest -n 2 -m soak $(ARGS)

# One benchmark by name, such as `make bench NAME=tracker`.
bench: $(VENV)/.dev
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m tests.benchmarks.$(NAME)

# This one needs npm, to fetch MDN's data.
test-compatibility: $(VENV)/.dev
	$(BIN)/pytest -q tests/rigs/compatibility.py $(ARGS)

# This one needs Debian's webkit2gtk-driver and xvfb.
test-webkit: $(VENV)/.dev
	xvfb-run --auto-servernum $(BIN)/pytest tests/rigs/webkit.py $(ARGS)

# These three make Debian systems with debootstrap, and need root: see docs/builder/testing.md.
test-vm: $(VENV)/.dev
	$(BIN)/pytest --exitfirst --verbose tests/rigs/vm.py $(ARGS)

test-installer: $(VENV)/.dev
	$(BIN)/pytest tests/rigs/installer.py $(ARGS)

test-camera: $(VENV)/.dev
	$(BIN)/python -m tests.rigs.camera_root $(ARGS)

chromium: $(VENV)/.dev
	@{ command -v chromium || command -v chromium-browser || command -v google-chrome; } >/dev/null \
		|| $(BIN)/playwright install chromium \
		|| echo "The browser tests need Chromium: sudo apt install chromium"

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	@echo "Installing, which takes a minute the first time."
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@ $(VENV)/.run
