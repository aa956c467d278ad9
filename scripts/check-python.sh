#!/usr/bin/env bash
# Lints and type-checks the Python adapter, its example games and the scripts.
set -euo pipefail
cd "$(dirname "$0")/.."

tools=(ruff==0.17.8 mypy==2.5.0)
folder="${CARGO_TARGET_DIR:-target}/python-tools/${tools[*]}"
[[ -d $folder ]] || python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
  --target "$folder" "${tools[@]}"

export PYTHONPATH=$folder
python3 -m ruff check --no-cache --target-version py39 examples integrations/python
python3 -m ruff check --no-cache --target-version py311 scripts
python3 -m mypy --strict --cache-dir "$folder/cache" examples/python integrations/python scripts
