name: Newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.14" # the newest numpy needs a recent Python
          check-latest: true
      # No lock file and no cache: pip takes the newest release that pyproject.toml allows.
      - run: make test test-slow
      - if: always()
        run: .venv/bin/python -m pip freeze
