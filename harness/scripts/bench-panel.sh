#!/usr/bin/env bash
# Prints the benchmark's rows for the panel, which take a real browser.
set -euo pipefail
cd "$(dirname "$0")/../.."

# shellcheck source=harness/scripts/editor-tools.sh
source harness/scripts/editor-tools.sh
export JUDGE_BINARY=${JUDGE_BINARY:-$PWD/target/release/judge}
in_private_network node harness/editors/tests/bench.mjs
