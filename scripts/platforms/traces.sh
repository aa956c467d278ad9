#!/usr/bin/env bash
# Linux, Windows under Wine and ARM under qemu each record traces, and verify those of the other two.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_linux
build_windows
use_arm
cross build "$ARM" --package netinput-replay --package netinput-examples --bin netinput-replay --bin sumo --bin sumo-replay
start_wine

# on PLATFORM PROGRAM ARGUMENT...
on() {
  case $1 in
    linux) "$linux/$2" "${@:3}" ;;
    windows) wine "$windows/$2.exe" "${@:3}" ;;
    arm) qemu-aarch64 "$built/$ARM/debug/$2" "${@:3}" ;;
  esac
}

declare -A systems=([linux]='"os":"linux","arch":"x86_64"' [windows]='"os":"windows","arch":"x86_64"'
  [arm]='"os":"linux","arch":"aarch64"')
cp "$root"/assets/{games/arena.purr,scripts/demo.ron} "$platform_scripts/maths.purr" .
echo '(ticks: 600, players: [0], steps: [])' >idle.ron
for platform in "${!systems[@]}"; do
  echo "Recording on $platform"
  mkdir -p "$platform"/{declared,rust}
  on "$platform" netinput-replay run demo.ron --game arena.purr -o "$platform/declared/arena.ron.zst"
  on "$platform" netinput-replay run idle.ron --game maths.purr -o "$platform/declared/maths.ron.zst"
  on "$platform" sumo "$platform/rust"
  on linux netinput-replay info "$platform/declared/maths.ron.zst" --json | grep -qF "${systems[$platform]}" ||
    fail "the trace does not say that it is from $platform"
done

for platform in "${!systems[@]}"; do
  for other in "${!systems[@]}"; do
    [[ $other != "$platform" ]] || continue
    echo "Verifying the traces of $other on $platform"
    on "$platform" netinput-replay "$other/declared" --headless
    if [[ $platform == arm ]]; then
      # A program under qemu cannot start another copy of itself, so the game is named.
      on arm netinput-replay "$other/rust" --headless --exec "qemu-aarch64 '$built/$ARM/debug/sumo-replay' serve"
    else
      on "$platform" sumo-replay "$other/rust" --headless
    fi
  done
done

echo "A changed game fails on each"
sed -i 's/0\.37/0.38/' maths.purr
for platform in "${!systems[@]}"; do
  status=0
  on "$platform" netinput-replay linux/declared/maths.ron.zst --headless >changed.log || status=$?
  same "the exit code on $platform" 1 "$status"
done
