name: Release

on:
  push:
    tags: ["v*"]
  # A run by hand makes and tests the archives, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          # Built on Debian 12, so that the programs do not need the runner's newer glibc.
          - { target: x86_64-unknown-linux-gnu, os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { target: x86_64-pc-windows-msvc, os: windows-2025 }
          - { target: aarch64-apple-darwin, os: macos-26 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    env:
      # A playtester's Windows may lack the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - name: Check that the tag is the version, by which the action and cargo binstall find a release
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/setup.sh tests
      - id: make
        run: |
          archive=$(python3 scripts/release/archive.py --target "$TARGET")
          echo "archive=$archive" >>"$GITHUB_OUTPUT"
          python3 scripts/release/test_archive.py "$archive"
        env:
          TARGET: ${{ matrix.target }}
      - uses: ./
        with:
          traces: assets/traces
          archive: ${{ steps.make.outputs.archive }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/archives/netinput-*
          if-no-files-found: error

  install:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update && rustup default 1.95
      - run: scripts/setup.sh tests
      - run: scripts/release/test-install.sh --debug

  publish:
    if: github.event_name == 'push'
    needs: [archive, install]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" netinput-* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
