name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-26]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal -c rustfmt -c clippy --no-self-update && rustup default 1.95
        shell: bash
      - uses: Swatinem/rust-cache@v2
      - run: scripts/test.sh
        shell: bash
      - run: python3 scripts/release/test_archive.py "$(python3 scripts/release/archive.py --programs target/debug)"
        shell: bash
