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
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    # .ci/run installs Debian's packages.
    container: node:${{ matrix.node }}-bookworm
    steps:
      - uses: actions/checkout@v5
      # The workspace belongs to another user, and git would refuse to read it.
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      # .ci/run fetches actionlint and the CUDA tools with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
