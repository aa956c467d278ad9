# shellcheck shell=bash
# Installs the compilers and emulators of other platforms, unless they are there. Source it, then:
#
#   use_windows   cargo can build for $WINDOWS
#   use_wine      `wine` and `wineserver` are on the path. An argument names their prefix, which is a folder
#   use_arm       cargo can build for $ARM, and qemu-aarch64 can run the result
#   use_macos     cargo can check $MACOS, but not link it
#
# What does not come from the system's own packages or rustup is kept in $NETINPUT_TOOLS.

NETINPUT_TOOLS=${NETINPUT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/netinput}
platform_scripts=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
WINDOWS=x86_64-pc-windows-gnu
ARM=aarch64-unknown-linux-gnu
MACOS=aarch64-apple-darwin

# rustflags_of TARGET: the name of the variable that holds cargo's flags for that target alone.
rustflags_of() {
  tr 'a-z-' 'A-Z_' <<<"CARGO_TARGET_$1_RUSTFLAGS"
}

# use_target TARGET: gets Rust's standard library for it from rustup, or else builds it.
use_target() {
  local sysroot
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  sysroot=$NETINPUT_TOOLS/rust-$(rustc --version | cut -d' ' -f2)
  if [[ ! -d $sysroot/lib/rustlib/$1 ]]; then
    rustup target add "$1" 2>/dev/null && return
    echo "rustup cannot add $1, so its standard library is being built." >&2
    "$platform_scripts/build-std.sh" "$1" "$sysroot" >&2
  fi
  export "$(rustflags_of "$1")=--sysroot=$sysroot"
}

use_windows() {
  "$platform_scripts/../setup.sh" packages gcc-mingw-w64-x86-64-win32
  use_target "$WINDOWS"
}

use_wine() {
  [[ -x $NETINPUT_TOOLS/wine/bin/wine ]] || "$platform_scripts/install-wine.sh" "$NETINPUT_TOOLS/wine" >&2
  export PATH=$NETINPUT_TOOLS/wine/bin:$PATH
  export WINEPREFIX=${1:-$NETINPUT_TOOLS/wine/prefix} WINEDEBUG=${WINEDEBUG:--all}
  # Wine reads file names in the locale's encoding.
  export LC_ALL=C.UTF-8
  # Wine would offer to download .NET and a browser, and add itself to the desktop's menus.
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
  [[ -d $WINEPREFIX/drive_c ]] && return
  env -u DISPLAY -u WAYLAND_DISPLAY XDG_RUNTIME_DIR="$WINEPREFIX" wine wineboot --init >&2
  wineserver --wait
}

use_arm() {
  "$platform_scripts/../setup.sh" packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
  use_target "$ARM"
}

use_macos() {
  export CC_aarch64_apple_darwin=$platform_scripts/empty-cc.sh AR_aarch64_apple_darwin=$platform_scripts/empty-cc.sh
  use_target "$MACOS"
}
