#!/usr/bin/env bash
# Builds Rust's standard library where rustup cannot fetch it: `build-std.sh TARGET SYSROOT`.
# The source is conda-forge's, at the version of the compiler.
set -euo pipefail
target=$1
sysroot=$2
library=$sysroot/source/lib/rustlib/src/rust/library

if [[ ! -d $library ]]; then
  command -v micromamba >/dev/null || { echo "Building it needs micromamba, for its source." >&2; exit 1; }
  micromamba create --yes --quiet --no-deps --prefix "$sysroot/source" --channel conda-forge \
    "rust-src=$(rustc --version | cut -d' ' -f2)"
fi

work=$(mktemp -d -p "$sysroot")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p "$target/lib"
export RUSTC_BOOTSTRAP=1
# The flag keeps the library's own dependencies from being mistaken for a program's.
env -u CARGO_BUILD_BUILD_DIR RUSTFLAGS='-Zforce-unstable-if-unmarked --cap-lints allow' \
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_DEBUG=false \
  cargo build --quiet --locked --release --target "$target" --target-dir build \
  --manifest-path "$library/sysroot/Cargo.toml" --features backtrace,panic-unwind
cp "build/$target"/release/deps/*.rlib "$target/lib"
if [[ $target == *-windows-gnu ]]; then
  for object in rsbegin rsend; do
    rustc --target "$target" --emit obj -o "$target/lib/$object.o" "$library/rtstartup/$object.rs"
  done
fi
mkdir -p "$sysroot/lib/rustlib"
mv "$target" "$sysroot/lib/rustlib"
