name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        # go.mod names the oldest Go that works, which lacks the later fixes.
        with: {go-version: "1.26", check-latest: true}
      - uses: actions/setup-python@v6
        with: {python-version: "3.11"}
      - uses: actions/cache@v4
        with:
          # Python's environment is quicker to make again than to restore.
          path: |
            ~/.cache/opine/*
            !~/.cache/opine/python-*
          key: native-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('Makefile', 'deploy/native/*') }}
      - run: .ci/run

  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: docker build -f deploy/Dockerfile -t opine .
      - run: docker run --rm --read-only --tmpfs /tmp opine score --text "Great screen." | grep positive
