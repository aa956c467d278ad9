# shellcheck shell=bash disable=SC2034 # The scripts that source this use its variables.
# What the platforms' tests share. It goes to a scratch folder, which is deleted at exit.

# shellcheck source=scripts/platforms/tools.sh
source "$(dirname "${BASH_SOURCE[0]}")/tools.sh"
root=$(cd "$platform_scripts/../.." && pwd)
built=$(cd "$root" && realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
cd "$scratch" || exit

clean_up() {
  [[ -z ${wine_started:-} ]] || wineserver --kill || true
  jobs -p | xargs -r kill 2>/dev/null || true
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

# cross COMMAND TARGET ARGUMENT...: runs cargo for another platform.
cross() {
  (cd "$root" && cargo "$1" --config "$platform_scripts/profile.toml" --locked --target "$2" "${@:3}")
}

# windows_cargo COMMAND ARGUMENT...: the same packages each time, so that one build serves every script.
# Clippy is the compiler, which lints the code that only Windows has at no further cost.
windows_cargo() {
  RUSTC_WORKSPACE_WRAPPER=$(rustup which clippy-driver) CLIPPY_ARGS=-Dwarnings cross "$1" "$WINDOWS" \
    --package=netinput{,-capture,-examples,-formats,-replay,-runner} "${@:2}"
}

# Sets $linux to the folder of this machine's own programs. They are built unless $NETINPUT_PROGRAMS names one.
build_linux() {
  linux=${NETINPUT_PROGRAMS:-$built/debug}
  [[ -z ${NETINPUT_PROGRAMS:-} ]] || return 0
  "$root/scripts/setup.sh" window
  # This is what scripts/test.sh builds, so after that it costs nothing.
  (cd "$root" && cargo build --locked --workspace --all-targets)
}

# Sets $windows to the folder of the Windows programs.
build_windows() {
  use_windows
  windows_cargo build --bins --test '*'
  windows=$built/$WINDOWS/debug
}

# Starts a Wine that ends with this script, and has Python for Windows on its path as python3.
start_wine() {
  windows_python=$NETINPUT_TOOLS/windows-python
  if [[ ! -f $windows_python/python3.exe ]]; then
    micromamba create --yes --quiet --platform win-64 --prefix "$windows_python" --channel conda-forge python=3.12
    cp "$windows_python/python.exe" "$windows_python/python3.exe"
  fi
  export WINEPATH=Z:$windows_python XDG_RUNTIME_DIR=$scratch
  use_wine "$NETINPUT_TOOLS/wine/test-prefix"
  rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/*/netinput
  wine_started=1
  wineserver --persistent
  # Its services start with the first program, and would keep that program's pipes open.
  wine cmd /c exit >wine.log 2>&1 </dev/null
}

# closable PROGRAM ARGUMENT...: runs a Windows program until `close_console JOB` closes its console.
closable() {
  exec wine python3 "$platform_scripts/closing_console.py" "$@"
}

close_console() {
  touch close
  wait "$1" || fail "the console could not be closed"
  rm close
}

# Starts an X server, and sets $DISPLAY.
start_display() {
  "$root/scripts/setup.sh" packages xvfb xdotool x11-xkb-utils xkb-data imagemagick
  Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset >display 2>/dev/null &
  wait_for "Xvfb" test -s display
  DISPLAY=:$(<display)
  export DISPLAY LIBGL_ALWAYS_SOFTWARE=1
  unset WAYLAND_DISPLAY
}

fail() {
  echo "FAILED: $*" >&2
  [[ -z ${DISPLAY:-} ]] || import -silent -window root "$built/failed-screen.png" || true
  tail -n 20 ./*.log >&2 2>/dev/null || true
  exit 1
}

# wait_for WHAT COMMAND...: waits until the command succeeds.
wait_for() {
  local deadline=$((SECONDS + ${PATIENCE:-90}))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1"
    sleep 0.2
  done
}

# same WHAT EXPECTED ACTUAL
same() {
  [[ $2 == "$3" ]] || fail "$1: expected '$2', and got '$3'"
}

# events TRACE PATTERN: the raw events of the controls that match, as CONTROL=VALUE on one line.
events() {
  "$linux/netinput-replay" inputs "$1" --stage devices |
    awk -F, -v pattern="$2" 'NR > 1 && $4 ~ pattern { printf "%s%s=%g", gap, $4, $5; gap = " " }'
}

# has_event TRACE CONTROL: a recording is written as it goes, so this can be waited for.
has_event() {
  [[ -n $(events "$1" "$2") ]]
}

# is_whole TRACE: fails unless the recording was finished, and verifies on Linux.
is_whole() {
  "$linux/netinput-replay" "$1" --headless
  "$linux/netinput-replay" info "$1" --json | grep -q '"complete":true' || fail "$1 was left unfinished"
}

# Whether the window has drawn the lit border of a match that has the keys, in the dark theme.
match_has_keys() {
  import -silent -window root -crop 1x1+17+250 -depth 8 rgb:- | od -An -tu1 | awk '{ exit !($3 > 200 && $1 < 200) }'
}
