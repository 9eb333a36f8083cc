#!/usr/bin/env bash
# Runs clippy for Windows and macOS, and actionlint on the workflows that test there.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=harness/scripts/cross-tools.sh
source harness/scripts/cross-tools.sh
need_conda actionlint actionlint

"$cross/actionlint/bin/actionlint" .github/workflows/*.yml
lint=(clippy --locked --all-targets)
cargo "${lint[@]}" --target x86_64-pc-windows-gnu -Zbuild-std -- --deny warnings
cargo-zigbuild "${lint[@]}" --target aarch64-apple-darwin -- --deny warnings
