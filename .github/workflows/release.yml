name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest Ubuntu on offer, so that the binaries run on an older glibc.
          - { os: ubuntu-22.04, name: linux-x86_64 }
          - { os: windows-latest, name: windows-x86_64 }
          - { os: macos-latest, name: macos-aarch64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/setup.sh window
      # One at a time, so that the headless binary is not linked with the window's system libraries.
      - run: |
          cargo install --locked --root netinput --target-dir target --path replay
          cargo install --locked --root netinput --target-dir target --path app
      - run: netinput/bin/netinput-replay assets/traces --headless
      - run: |
          cp README.md LICENSE-MIT LICENSE-APACHE netinput/bin
          tar -czf "netinput-${{ matrix.name }}.tar.gz" -C netinput/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: netinput-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" netinput-*.tar.gz --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
