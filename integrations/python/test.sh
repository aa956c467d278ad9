#!/usr/bin/env bash
# Lints and type-checks the Python adapter, installs it with pip, and tests the installed package.
set -euo pipefail
source "$(dirname "$0")/../../scripts/adapter-tools.sh"
need "python3 -m pip --version && jq --version" python3-pip jq

"$root/scripts/check-python.sh"
python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore --target site "$root/integrations/python"
test -f site/netinput/py.typed
export PYTHONPATH=$scratch/site
export PYTHONDONTWRITEBYTECODE=1

tests=$root/integrations/python/tests
python3 -m unittest discover --start-directory "$tests"
"$NETINPUT_REPLAY" conform --exec "python3 '$tests/echo.py'"
"$NETINPUT_REPLAY" conform --exec "python3 '$tests/echo.py' buffers"

cp "$root"/examples/python/duel*.py .
python3 duel_online.py a.jsonl b.jsonl
two_peers "python3 duel.py"

# This load keeps each ship's cooldown as it was.
sed -i 's/copy.deepcopy(saved)/[{**ship, "cooldown": now["cooldown"]} for ship, now in zip(saved, self.ships)]/' duel.py
rm a.jsonl b.jsonl
python3 duel_online.py a.jsonl b.jsonl
planted_bug "python3 duel.py" cooldown duel.py cooldown
