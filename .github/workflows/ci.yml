name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      # .ci/run needs root on Debian, a C compiler and git. The full image has them; the slim image does not.
      image: python:3.15-trixie
      # The tests kill process trees, so PID 1 must reap orphaned processes.
      options: --init
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # The workspace belongs to the runner's user, and git runs as root.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
