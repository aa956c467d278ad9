#!/usr/bin/env bash
# Installs both programs from this repository's git URL and from the output of `cargo package`, and tries them.
# It tests the last commit. Arguments, such as `--debug`, go to `cargo install`.
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
# Both installs share the built dependencies.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/install}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for program in netinput-replay netinput; do
  cargo install --locked --root "$scratch/git" --git "file://$root" --rev "$(git rev-parse HEAD)" "$program" "$@"
done
scripts/release/test-programs.sh "$scratch/git/bin"

git clone --quiet . "$scratch/clone"
cd "$scratch/clone"
cargo package --quiet --locked --no-verify --target-dir "$scratch/packed" --workspace \
  --exclude netinput-bench --exclude netinput-c --exclude netinput-examples --exclude netinput-fuzz
cd "$scratch"
rm -rf clone

# The unpacked crates stand in for the published ones.
mkdir -p crates/.cargo
cd crates
echo '[patch.crates-io]' >.cargo/config.toml
for crate in ../packed/package/*.crate; do
  tar -xzf "$crate"
  folder=$(basename "$crate" .crate)
  mv "$folder" "${folder%-[0-9]*}"
  folder=${folder%-[0-9]*}
  [[ $folder == netinput ]] || echo "$folder.path = '$folder'" >>.cargo/config.toml
done
for program in netinput-replay netinput; do
  # This points the lock file at the stand-ins, and keeps every other version.
  cargo update --quiet --workspace --manifest-path "$program/Cargo.toml"
  cargo install --locked --root "$scratch/package" --path "$program" "$@"
done
"$root/scripts/release/test-programs.sh" "$scratch/package/bin"
