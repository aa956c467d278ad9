#!/usr/bin/env bash
# Installs the system packages that are missing: `setup.sh window`, `setup.sh tests` or `setup.sh packages NAME...`.
# Only Linux needs any. The headless netinput-replay needs none.
set -euo pipefail

packages=(build-essential pkg-config libudev-dev libx11-dev libxi-dev libxtst-dev
  libxkbcommon-x11-0 libxcursor1 libgl1 libegl1 libgl1-mesa-dri)
if [[ ${1:?say window, tests or packages} == packages ]]; then
  packages=("${@:2}")
elif [[ $1 == tests ]]; then
  packages+=(xvfb xdotool openbox x11-utils x11-xkb-utils xkb-data umockdev imagemagick python3 python3-pip
    mono-mcs mono-runtime procps git gdb)
  cargo fmt --version >/dev/null 2>&1 || rustup component add rustfmt
  cargo clippy --version >/dev/null 2>&1 || rustup component add clippy
fi

[[ $(uname) == Linux ]] || exit 0
if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. If the build fails, install your system's versions of: ${packages[*]}" >&2
  exit 0
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 install -y -qq --no-install-recommends "${missing[@]}"
