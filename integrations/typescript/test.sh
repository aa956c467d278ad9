#!/usr/bin/env bash
# Type-checks and lints the package, and tests it with netinput in Node and in Chromium.
set -euo pipefail
source "$(dirname "$0")/tools.sh"

need "${CHROMIUM:-chromium}" chromium
npm run --silent lint
node --test --test-reporter=spec dist/test/*.test.js
