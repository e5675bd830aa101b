# `make run` and `make test` do all their own set-up, inside .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# The shell expands this, because make would split a path that has spaces.
FULL_VENV := "$$(cd $(VENV) && pwd)"
# The backend that `pip install .` would give, and then the reason.
CHOICE := $(shell $(PYTHON) tools/build_backend.py)
FLAVOR := $(or $(firstword $(CHOICE)),$(error $(PYTHON) could not choose a backend))
REASON := $(wordlist 2,$(words $(CHOICE)),$(CHOICE))
GAMES ?= $(if $(filter rust,$(FLAVOR)),1000000,2000)
UNPACKED := $(VENV)/sdist

RUST_SOURCES := Cargo.toml Cargo.lock $(shell find rust -type f)
PYTHON_SOURCES := $(shell find python -type f ! -name '*.so' ! -name '*.pyc')

export MATURIN_NO_MISSING_BUILD_BACKEND_WARNING := 1

.PHONY: run web test set-up lint test-rust test-python docs dist bench strength need-cargo
.PHONY: check-release check-crate check-png check-web check-arm
.PRECIOUS: $(VENV)/%.group

run: $(VENV)/$(FLAVOR).installed
ifeq ($(FLAVOR),python)
	@echo "This plays $(GAMES) games on the pure-Python twin: $(REASON)."
endif
	$(BIN)/nova-luna simulate --games $(GAMES) --players 2 --seed 0

web: $(VENV)/$(FLAVOR).installed $(VENV)/web.group
	$(BIN)/nova-luna web

# Two jobs run at a time, but never two of pip, which would disturb each other.
test: need-cargo
	$(MAKE) --no-print-directory --jobs=2 set-up test-rust
	$(MAKE) --no-print-directory --jobs=2 lint docs
	$(MAKE) --no-print-directory test-python

set-up: $(VENV)/dev.group
	@$(MAKE) --no-print-directory $(VENV)/rust.installed

lint: set-up
	cargo fmt --check
	rustfmt --check --edition 2024 examples/bot.rs
	clippy-driver --edition 2024 --emit=metadata --out-dir target -D warnings examples/bot.rs
	PYO3_PYTHON=$(FULL_VENV)/bin/python cargo clippy --locked --all-targets -- -D warnings
	$(BIN)/ruff format --check
	$(BIN)/ruff check
	$(BIN)/lint-imports --no-logo
	$(BIN)/mypy

test-rust:
	cargo test --locked --workspace --exclude nova_luna_bindings

test-python: set-up
	$(BIN)/python -m pytest -q --numprocesses=auto --dist=worksteal

docs: set-up
	$(BIN)/sphinx-build -q --fresh-env --fail-on-warning --nitpicky docs docs/_build/html

# The wheels are built from the sdist, which has the README for PyPI.
dist: $(VENV)/dist.group | need-cargo
	rm -rf dist $(UNPACKED)
	$(BIN)/python -m build --quiet --no-isolation --sdist
	mkdir -p $(UNPACKED)
	tar -xzf dist/*.tar.gz --strip-components=1 -C $(UNPACKED)
	NOVA_LUNA_BUILD=python $(BIN)/python -m build --quiet --no-isolation --wheel --outdir dist $(UNPACKED)
	$(BIN)/maturin build --locked --release --interpreter $(FULL_VENV)/bin/python --out dist \
		--manifest-path $(UNPACKED)/rust/bindings/Cargo.toml --target-dir $(or $(CARGO_TARGET_DIR),target)
	$(BIN)/twine check --strict dist/*

check-release: set-up
	$(MAKE) --no-print-directory $(VENV)/dist.group run
	$(MAKE) --no-print-directory --jobs=2 dist check-crate
	$(MAKE) --no-print-directory check-web DIST=dist
	$(MAKE) --no-print-directory check-png
	$(BIN)/python tools/check_dist.py dist

check-crate:
	cargo run --locked --profile test --package nova_luna --example simulate
	cargo package --locked --allow-dirty --package nova_luna

# The tests that paint pictures with the system's cairo and fonts.
check-png: set-up
	sh tools/system_packages.sh libcairo2 fonts-dejavu-core
	$(BIN)/python -m pytest -q -m system_fonts

check-web: set-up
	command -v chromedriver >/dev/null || sh tools/system_packages.sh chromium chromium-driver
	$(BIN)/python tools/check_web.py $(addprefix --dist=,$(DIST))
	$(BIN)/python tools/check_notebook.py

# Linux on Arm under qemu, built with the oldest Rust. It needs Debian on x86-64, and micromamba.
check-arm: $(VENV)/rust.installed
	sh tools/system_packages.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user-static
	sh tools/check_arm.sh $(FULL_VENV)/bin

bench: $(VENV)/rust.installed $(VENV)/bench.group
	sh tools/system_packages.sh valgrind
	$(BIN)/python benchmarks/speed.py

strength: $(VENV)/rust.installed
	$(BIN)/python benchmarks/strength.py
	$(BIN)/python benchmarks/arrange.py
	$(BIN)/python benchmarks/levels.py
	$(BIN)/python benchmarks/review.py

need-cargo:
	@[ $(FLAVOR) = rust ] || { echo "This cannot run on the pure-Python twin: $(REASON)."; exit 1; }

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("This needs Python 3.11 or newer: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/pip.installed: $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet 'pip>=25.1'
	touch $@

$(VENV)/%.group: pyproject.toml $(VENV)/pip.installed
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

# Unless it is given a group, maturin installs all of `dev`.
$(VENV)/rust.installed: $(VENV)/build.group $(RUST_SOURCES) | need-cargo
	VIRTUAL_ENV=$(FULL_VENV) $(BIN)/maturin develop --quiet --locked --release --group build
	rm -f $(VENV)/python.installed
	touch $@

$(VENV)/python.installed: pyproject.toml $(VENV)/pip.installed $(PYTHON_SOURCES)
	rm -f $(VENV)/rust.installed
	$(BIN)/python -m pip install --quiet .
	touch $@
