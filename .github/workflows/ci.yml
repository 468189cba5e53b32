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
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: bash
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      # Without the variable, the plans that the tests make leave no annotations on this run.
      - run: env -u GITHUB_ACTIONS .ci/run

  action:
    strategy:
      matrix:
        runner: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable
      - id: plan
        uses: ./
        with:
          base: ""
          args: --from examples/env-rename/old.yaml --to examples/env-rename/new.yaml --fail-on never
      - shell: bash
        run: grep lost-in-merge "$REPORT"
        env:
          REPORT: ${{ steps.plan.outputs.report }}
