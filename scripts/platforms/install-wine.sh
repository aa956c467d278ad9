#!/usr/bin/env bash
# Puts wine and wineserver in FOLDER/bin: `install-wine.sh FOLDER`. Debian 12's Wine is too old, so this
# unpacks Debian 13's with its libraries, and points its programs at those. Nothing is mounted.
set -euo pipefail
scripts=$(cd "$(dirname "$0")/.." && pwd)
root=$1/root
programs=$root/usr/lib/wine
libraries=$root/usr/lib/x86_64-linux-gnu

"$scripts/setup.sh" packages patchelf
"$scripts/unpack-debian.sh" trixie "$root" wine64 libgl1 libglx-mesa0 libxi6 libxcursor1 libxrandr2 libxrender1 libxfixes3
for program in wine64 wineserver64; do
  patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" --force-rpath --set-rpath "$libraries" "$programs/$program"
done

# Debian's build looks for these three where only an installed package has them.
ln -sfn wineserver64 "$programs/wineserver"
ln -sfn . "$root/usr/share/wine/wine"
zlib=$libraries/wine/x86_64-windows/zlib1.dll
cp "$root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
# Wine loads a library from its own folder only if it bears this mark.
printf 'Wine builtin DLL\0' | dd of="$zlib" bs=1 seek=64 conv=notrunc status=none

mkdir -p "$1/bin"
# Wine finds its other parts by the name that it is started with, so a link would not do.
for program in wineserver wine; do
  printf '#!/bin/sh\nexec "%s" "$@"\n' "$programs/${program}64" >"$1/bin/$program"
  chmod +x "$1/bin/$program"
done
