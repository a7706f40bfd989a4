# Runs the tests on the oldest and the newest Python that pyproject.toml claims.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    env:
      XLCAL_REQUIRE_LIBREOFFICE: "1"
      OPENBLAS_NUM_THREADS: "1"
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/apt libreoffice-calc python3-uno
      - run: python -m pip install -e ".[test,lint]"
      - run: ruff check . && ruff format --check . && mypy
        if: matrix.python == '3.11'
      - run: pytest
