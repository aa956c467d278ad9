#!/usr/bin/env bash
# The GitHub Action: takes netinput-replay from a release archive, and verifies traces with it.
# The inputs come in as variables, and each reaches the program as one argument, whatever is in it.
set -euo pipefail

fail() {
  echo "netinput: $1" >&2
  exit 2
}

case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) file=netinput-x86_64-unknown-linux-gnu.tar.gz ;;
  Windows-X64) file=netinput-x86_64-pc-windows-msvc.zip ;;
  macOS-ARM64) file=netinput-aarch64-apple-darwin.tar.gz ;;
  *) file= ;;
esac

folder=$(mktemp -d "$RUNNER_TEMP/netinput.XXXXXX")
archive=${NETINPUT_ARCHIVE:-}
if [[ -z $archive ]]; then
  [[ -n $file ]] || fail "no release is built for $RUNNER_OS on $RUNNER_ARCH: build an archive, and name it in 'archive'"
  [[ -n ${NETINPUT_REPOSITORY:-} ]] || fail "a local copy of the action has no releases: name one's file in 'archive'"
  version=$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
  url=$GITHUB_SERVER_URL/$NETINPUT_REPOSITORY/releases/download/v$version/$file
  archive=$folder/$file
  curl --fail --silent --show-error --location --retry 3 --output "$archive" --url "$url" ||
    fail "cannot download $url: if the release is private or a draft, download it and name it in 'archive'"
fi

[[ -f $archive ]] || fail "there is no archive $archive"
# The archive is read by the shell, since unzip takes a name as a pattern and tar takes `C:` as a host.
if [[ $archive == *.zip ]]; then
  cat <"$archive" >"$folder/archive.zip"
  (cd "$folder" && unzip -q archive.zip) || fail "cannot unpack $archive"
else
  (cd "$folder" && tar -xzf -) <"$archive" || fail "cannot unpack $archive"
fi
programs=("$folder"/netinput-*/netinput-replay*)
[[ -f ${programs[0]} ]] || fail "$archive has no netinput-replay"
dirname "${programs[0]}" >>"$GITHUB_PATH"

arguments=(--headless)
[[ -z ${NETINPUT_GAME:-} ]] || arguments+=("--game=$NETINPUT_GAME")
[[ -z ${NETINPUT_EXEC:-} ]] || arguments+=("--exec=$NETINPUT_EXEC")
[[ -z ${NETINPUT_SHARD:-} ]] || arguments+=("--shard=$NETINPUT_SHARD")
[[ -z ${NETINPUT_JUNIT:-} ]] || arguments+=("--junit=$NETINPUT_JUNIT")
while IFS= read -r line; do
  [[ -z $line ]] || arguments+=("$line")
done <<<"${NETINPUT_ARGUMENTS:-}"

# Git Bash would rewrite an argument that looks like a POSIX path.
MSYS2_ARG_CONV_EXCL='*' exec "${programs[0]}" "${arguments[@]}" -- "$NETINPUT_TRACES"
