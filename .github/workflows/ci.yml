name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: rustup component add clippy rustfmt
      - run: make test
      # This drives the runner's own Chrome, whose chromedriver is on the path.
      - run: make check-release
      - uses: actions/upload-artifact@v7
        with:
          name: sdist-and-pure-wheel
          path: |
            dist/*.tar.gz
            dist/*-py3-none-any.whl

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        include:
          # OpenSpiel 2 has no wheels for these, so they only run the rules tests.
          - { os: macos-15-intel, rules-only: true }
          - { os: windows-11-arm, rules-only: true }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Unpack the sdist, which has the README for PyPI
        run: |
          python -m pip install --upgrade pip build
          python -m build --sdist --outdir sdist
          tar -xzf sdist/*.tar.gz --strip-components=1 -C sdist
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist --manifest-path sdist/rust/bindings/Cargo.toml
          manylinux: auto
      - if: ${{ !matrix.rules-only }}
        run: |
          python -m pip install --group test dist/*.whl
          python -m pytest -q
      - if: ${{ matrix.rules-only }}
        run: |
          python -m pip install hypothesis pytest dist/*.whl
          python -m pytest -q tests/rules tests/backends/test_{lockstep,same_games}.py
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
