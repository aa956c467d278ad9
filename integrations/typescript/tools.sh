# shellcheck shell=bash
# For test.sh and bench.sh: installs Node and the package's tools, builds a copy of the package, and goes there.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
NETINPUT_REPLAY=$(realpath "${NETINPUT_REPLAY:-$root/target/debug/netinput-replay}")
export NETINPUT_REPLAY

# Installs a program's Debian packages, unless it is there.
need() {
  command -v "$1" >/dev/null && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >&2
}
need npm nodejs npm

copy=$root/target/tools/typescript
mkdir -p "$copy"
find "$copy" -mindepth 1 -maxdepth 1 ! -name node_modules -exec rm -r {} +
tar -C "$root/integrations/typescript" --exclude=node_modules --exclude=dist -c . | tar -C "$copy" -x
cd "$copy" || exit
if ! cmp -s package-lock.json node_modules/installed-lock.json; then
  npm ci --ignore-scripts --no-audit --no-fund >&2
  cp package-lock.json node_modules/installed-lock.json
fi
npm run --silent prepare >&2
