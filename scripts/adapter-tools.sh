# shellcheck shell=bash
# For the adapters' test.sh and bench.sh. It goes to a scratch folder that is deleted at exit.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
NETINPUT_REPLAY=$(realpath "${NETINPUT_REPLAY:-$root/target/debug/netinput-replay}")
export NETINPUT_REPLAY
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

# need COMMAND PACKAGE...: installs the Debian packages, unless the command succeeds.
need() {
  eval "$1" >/dev/null 2>&1 && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >&2
}

# two_peers GAME: a.jsonl and b.jsonl have rollbacks, agree with each other, and raise no alarm.
two_peers() {
  "$NETINPUT_REPLAY" diff a.jsonl b.jsonl
  for log in a.jsonl b.jsonl; do
    grep -o '^{"tick":[0-9]*' "$log" | sort | uniq -d | grep . >/dev/null || { echo "$log has no rollback" >&2; return 1; }
    "$NETINPUT_REPLAY" "$log" --headless --exec "$1"
  done
  "$NETINPUT_REPLAY" synctest a.jsonl --exec "$1"
  "$NETINPUT_REPLAY" conform --exec "$1" a.jsonl
}

# planted_bug GAME FIELD FILE PROBE: a.jsonl fails by `rollback`, in that field, at that probe's line.
planted_bug() {
  local code=0
  "$NETINPUT_REPLAY" a.jsonl --headless --json --exec "$1" >verdict.json || code=$?
  local line
  line=$(grep -in "probe(\"$4\"" "$3" | cut -d: -f1)
  if ((code != 1)) || ! jq -e --arg field "$2" --arg file "$3" --argjson line "$line" \
    '.cause == "rollback" and any(.fields[]; .path | endswith($field)) and .place.file == $file and .place.line == $line' \
    verdict.json >/dev/null; then
    echo "Expected exit code 1, rollback, $2 and $3:$line. Got $code and $(cat verdict.json)" >&2
    return 1
  fi
  echo "The planted bug was found: rollback, $2, $3:$line"
}
