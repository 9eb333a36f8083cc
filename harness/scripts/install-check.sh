#!/usr/bin/env bash
# Installs the harness from git and from its package, and uses each copy in a workspace elsewhere.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

try() {
  # Unoptimised, and sharing the tests' build of the dependencies, to keep this short.
  CARGO_PROFILE_DEV_DEBUG=line-tables-only \
    cargo install --quiet --locked --debug --target-dir target --root "$scratch/$1" "${@:2}"
  local judge=("$scratch/$1/bin/judge" -C "$scratch/$1")
  "${judge[@]}" init
  "${judge[@]}" new echo
  echo 7 >"$scratch/seven"
  "${judge[@]}" add echo --input "$scratch/seven" --output "$scratch/seven"
  "${judge[@]}" test
}

try from-git --git "file://$PWD"

cargo package --quiet --locked --no-verify --allow-dirty
tar -xzf target/package/judge-harness-*.crate -C "$scratch"
try from-package --path "$scratch"/judge-harness-*/
