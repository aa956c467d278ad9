#!/usr/bin/env bash
# Runs the real window and `record` on Wine's own desktop, which draws the title bars and keeps the focus.
set -euo pipefail
# shellcheck source=scripts/platforms/rig.sh
source "$(dirname "$0")/rig.sh"

build_linux
build_windows
start_display
start_wine
wine reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d netinput /f >/dev/null
wine reg add 'HKCU\Software\Wine\Explorer\Desktops' /v netinput /d 1280x720 /f >/dev/null
wineserver --kill
start_wine
netinput=$windows/netinput.exe

# shows TITLE: prints the titles that have this in them, and fails if none has.
shows() {
  wine python3 "$platform_scripts/window_titles.py" | grep -F "$1"
}

echo "record keeps a game's keys and clicks, measured from inside its frame"
wine python3 "$platform_scripts/game_window.py" >corner 2>game.log &
game=$!
wait_for "the game's window" test -s corner
read -r left top < <(tr -d '\r' <corner)
closable "$netinput" record -o game.ron.zst --window "My Game" >record.log 2>&1 &
recorder=$!
wait_for "the recorder to see the game" has_event game.ron.zst screen.width
xdotool mousemove $((left + 100)) $((top - 8)) sleep 0.3 click 1 sleep 0.3
xdotool mousemove $((left + 30)) $((top + 20)) sleep 0.3 click 3 key w k space
wait_for "the last key" has_event game.ron.zst keyboard.space
close_console "$recorder"
kill "$game"
is_whole game.ron.zst
same "the size" "screen.width=400 screen.height=300" "$(events game.ron.zst screen)"
same "the clicks" "mouse.right=1 mouse.right=0" "$(events game.ron.zst 'mouse.(left|right)')"
same "the place" "mouse.position.x=30 mouse.position.y=280" "$(events game.ron.zst position | grep -o '[^ ]* [^ ]*$')"
same "the keys" "keyboard.w=1 keyboard.w=0 keyboard.space=1 keyboard.space=0" "$(events game.ron.zst keyboard)"

echo "The window records keys, and finishes its file when its console closes"
closable "$netinput" --record play.ron.zst --theme dark >window.log 2>&1 &
window=$!
wait_for "the match to have the keys" match_has_keys
xdotool key space w
wait_for "the last key" has_event play.ron.zst keyboard.w
close_console "$window"
is_whole play.ron.zst
same "the keys" "keyboard.space=1 keyboard.space=0 keyboard.w=1 keyboard.w=0" "$(events play.ron.zst keyboard)"

echo "A double click leaves no console open"
# Python under Explorer's name starts the program as Explorer does, with a new console, and waits for it.
cp "$windows_python/python.exe" "$windows_python/explorer.exe"
double_click=(timeout 60 wine "$windows_python/explorer.exe" -c
  'import subprocess, sys; subprocess.run(sys.argv[1:], creationflags=subprocess.CREATE_NEW_CONSOLE)' "$netinput")
"${double_click[@]}" || fail "the process that has the console did not end"
wait_for "the window" shows "netinput - "
! shows netinput.exe || fail "a console is open"
"${double_click[@]}" --record game.ron.zst
wait_for "the error that the file exists" shows "netinput has stopped"
