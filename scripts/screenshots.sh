#!/usr/bin/env bash
# Remakes screenshots/ from the real window. Needs Xvfb, xdotool and ImageMagick.
#
#   scripts/screenshots.sh [SCENE...]
#
# Each file in scripts/scenes/ is a scene, run in an empty folder once for each variant. It calls
# `launch`, drives the window with xdotool, and calls `shoot`. These change what is done:
#
#   BIN       a folder with netinput and netinput-replay in it, in place of a release build
#   OUT       where the pictures go
#   VARIANTS  themes and sizes, such as "dark-1280x720 light-1920x1080"
set -euo pipefail

ROOT=$(cd "$(dirname "$0")/.." && pwd)
OUT=${OUT:-$ROOT/screenshots}
VARIANTS=${VARIANTS:-dark-1280x720 light-1920x1080}
if [[ -z ${BIN:-} ]]; then
    cargo build --release --manifest-path "$ROOT/Cargo.toml" --bin netinput --bin netinput-replay
    BIN=${CARGO_TARGET_DIR:-$ROOT/target}/release
fi
mkdir -p "$OUT"
OUT=$(cd "$OUT" && pwd)
PATH=$(cd "$BIN" && pwd):$PATH

# launch ARGUMENT...: starts the window, filling the screen and with the focus.
launch() {
    [[ -z ${app:-} ]] || { kill "$app" && wait "$app"; }
    netinput --theme "$THEME" "$@" &
    app=$!
    window=$(timeout 60 xdotool search --sync --onlyvisible --name '^netinput')
    xdotool windowmove "$window" 0 0 windowsize "$window" "$WIDTH" "$HEIGHT" windowfocus --sync "$window"
    sleep 1
}

# await TEXT: waits until the window's title has this text in it.
await() {
    timeout 60 xdotool search --sync --name "^netinput.*$1" >/dev/null
}

# point X Y: moves the pointer to a place given in thousandths of the screen.
point() {
    xdotool mousemove $(($1 * WIDTH / 1000)) $(($2 * HEIGHT / 1000))
}

# shoot NAME: saves the screen as NAME-THEME.png, with the height too if it is not the theme's usual one.
shoot() {
    local name=$1-$THEME
    [[ $THEME-$HEIGHT =~ ^(dark-720|light-1080)$ ]] || name+=-$HEIGHT
    import -silent -window root -strip -depth 8 "$OUT/$name.png"
    echo "$OUT/$name.png"
}

play_scene() (
    scene=$1 size=${2#*-}
    THEME=${2%%-*} WIDTH=${size%x*} HEIGHT=${size#*x}
    folder=$(mktemp -d)
    cd "$folder"
    mkfifo display
    Xvfb -displayfd 3 -screen 0 "${size}x24" -nolisten tcp -noreset 3>display 2>/dev/null &
    server=$!
    trap '[[ -z ${app:-} ]] || { kill "$app"; wait "$app"; } || true; kill "$server"; wait; rm -rf "$folder"' EXIT
    read -r number <display
    unset WAYLAND_DISPLAY
    export DISPLAY=:$number XDG_DATA_HOME=$folder/data XDG_CONFIG_HOME=$folder/config WINIT_X11_SCALE_FACTOR=1
    # shellcheck source=/dev/null
    source "$ROOT/scripts/scenes/$scene.sh"
    exit
)

scenes=("$@")
if (($# == 0)); then
    for file in "$ROOT"/scripts/scenes/*.sh; do scenes+=("$(basename "$file" .sh)"); done
fi
for scene in "${scenes[@]}"; do
    for variant in $VARIANTS; do play_scene "$scene" "$variant"; done
done
