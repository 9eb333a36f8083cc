#!/usr/bin/env bash
# Runs rustfmt and clippy on all Rust, including the single files that Cargo does not know of.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo fmt --all --check
cargo clippy --locked --workspace --all-targets -- --deny warnings

# The programs in harness/tests/programs are broken on purpose.
find solutions problems harness/assets/templates harness/tests/tools -name '*.rs' -print0 |
  xargs -0 rustfmt --edition 2021 --check
find problems harness/assets/templates harness/tests/tools -name '*.rs' -print0 |
  xargs -0 -n 1 clippy-driver --edition 2021 --deny warnings --emit metadata --out-dir target/lint
