#!/usr/bin/env bash
# Lints the GitHub workflows, and every shell script.
set -euo pipefail
# shellcheck source=scripts/platforms/tools.sh
source "$(dirname "$0")/tools.sh"
cd "$platform_scripts/../.."

scripts/setup.sh packages shellcheck
PATH+=:$NETINPUT_TOOLS/actionlint/bin
command -v actionlint >/dev/null ||
  micromamba create --yes --quiet --prefix "$NETINPUT_TOOLS/actionlint" --channel conda-forge actionlint

actionlint
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --external-sources --source-path=SCRIPTDIR
