#!/usr/bin/env bash
# Unpacks packages of another Debian suite, with all that they need: `unpack-debian.sh SUITE FOLDER PACKAGE...`.
# It uses the mirror of this machine, which must run Debian. It needs no root, and installs nothing.
set -euo pipefail
suite=$1
root=$2
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT

# shellcheck disable=SC2016 # apt fills this in.
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Component: main" \
  "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sed -n 1p)
mkdir -p "$state"/{lists/partial,archives/partial,empty} "$root"
touch "$state/status"
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
apt=(apt-get -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/empty"
  -o Dir::State::Lists="$state/lists" -o Dir::State::Status="$state/status" -o Dir::Cache="$state"
  -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true)
"${apt[@]}" update
"${apt[@]}" install --download-only --no-install-recommends "${@:3}"
for package in "$state"/archives/*.deb; do
  dpkg-deb --extract "$package" "$root"
done
