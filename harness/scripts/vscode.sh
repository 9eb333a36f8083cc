#!/usr/bin/env bash
# Builds the VS Code extension as target/dist/judge.vsix. Needs Node.js 20 or later.
set -euo pipefail
cd "$(dirname "$0")/../editors"

if ! command -v npm >/dev/null; then
  echo "error: building the extension needs Node.js 20 or later, with npm" >&2
  exit 2
fi
if ! cmp --silent package-lock.json node_modules/installed; then
  npm ci --no-audit --no-fund
  cp package-lock.json node_modules/installed
fi
npm run --silent build
mkdir -p ../../target/dist
npx vsce package --no-dependencies --allow-missing-repository --skip-license \
  --out ../../target/dist/judge.vsix
echo "Install it with: code --install-extension target/dist/judge.vsix"
