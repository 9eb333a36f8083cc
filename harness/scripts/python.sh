#!/usr/bin/env bash
# Runs Python in an environment under target/ that has the development tools, making it if need be.
set -euo pipefail
scripts=$(dirname "$0")
venv=$scripts/../../target/venv

if ! cmp -s "$scripts/requirements.txt" "$venv/requirements.txt"; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet --requirement "$scripts/requirements.txt"
  # Only its validator is needed, and that is a program with no dependencies.
  "$venv/bin/pip" install --quiet --no-deps problemtools==1.20260907
  cp "$scripts/requirements.txt" "$venv/"
fi
exec "$venv/bin/python" -B "$@"
