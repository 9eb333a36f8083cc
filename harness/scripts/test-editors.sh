#!/usr/bin/env bash
# Lints the panel and the extension, and tests them and the language server in real editors. The
# arguments choose among `panel`, `vscode` and `terminal`. Needs Debian and micromamba.
set -euo pipefail
cd "$(dirname "$0")/../.."

# shellcheck source=harness/scripts/editor-tools.sh
source harness/scripts/editor-tools.sh
cargo build --locked --quiet
(($#)) || set -- panel vscode terminal

cd harness/editors
npm run --silent lint
files=()
for name in "$@"; do
  files+=("tests/$name.test.mjs")
done
in_private_network node --test --test-concurrency=1 --test-reporter=spec "${files[@]}"
