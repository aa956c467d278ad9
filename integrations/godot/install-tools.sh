#!/usr/bin/env bash
# Puts Godot 4 and gdlint in target/tools/godot/bin, unless they are there, and prints that folder.
# Debian 12 has only Godot 3, so this unpacks a later suite's package with its libraries. It needs no root.
set -euo pipefail
tools="$(cd "$(dirname "$0")/../.." && pwd)/target/tools/godot"
suite=forky
mkdir -p "$tools/bin"

install_godot() {
    local apt="$tools/apt" root="$tools/root" mirror libraries
    # shellcheck disable=SC2016 # apt fills this in.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: bookworm" "Component: main" | sed -n 1p)
    mkdir -p "$apt"/{lists/partial,archives/partial,empty} "$root"
    : >"$apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$apt/sources.list"
    local own_state=(-qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts="$apt/empty"
        -o Dir::State::Lists="$apt/lists" -o Dir::State::Status="$apt/status" -o Dir::Cache="$apt"
        -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=true)
    apt-get "${own_state[@]}" update
    apt-get "${own_state[@]}" install --download-only --no-install-recommends godot
    for package in "$apt"/archives/*.deb; do
        dpkg-deb --extract "$package" "$root"
    done
    rm -r "$apt"
    libraries=$(dirname "$root"/usr/lib/*-linux-gnu/libc.so.6)
    printf '#!/bin/sh\nexec "%s" --library-path "%s" "%s" "$@"\n' \
        "$libraries"/ld-linux-*.so.? "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot" >"$tools/bin/godot"
    chmod +x "$tools/bin/godot"
}

install_gdtoolkit() {
    python3 -m venv "$tools/python"
    "$tools/python/bin/pip" install --quiet --disable-pip-version-check 'gdtoolkit==4.5.*'
    ln -sf ../python/bin/gdformat ../python/bin/gdlint "$tools/bin"
}

[ -x "$tools/bin/godot" ] || install_godot >&2
[ -x "$tools/bin/gdlint" ] || install_gdtoolkit >&2
echo "$tools/bin"
