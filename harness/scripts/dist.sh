#!/usr/bin/env bash
# Builds a wheel and an archive for each target, in target/dist. Arguments choose targets.
set -euo pipefail
cd "$(dirname "$0")/../.."

known=(
  x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu
  x86_64-pc-windows-gnu
  x86_64-apple-darwin aarch64-apple-darwin
)
(($#)) || set -- "${known[@]}"
for target; do
  if [[ " ${known[*]} " != *" $target "* ]]; then
    echo "error: unknown target \`$target\`" >&2
    echo "  help: use some of: ${known[*]}" >&2
    exit 2
  fi
done

# shellcheck source=harness/scripts/cross-tools.sh
source harness/scripts/cross-tools.sh
dist=$PWD/target/dist
version=$(cargo pkgid --package judge-harness | sed 's/.*[#@]//')
mkdir -p "$dist"

for target; do
  case $target in
    *-linux-*) flags=(--zig --compatibility manylinux2014) ;;
    *-darwin) flags=(--zig) ;;
    *) flags=() ;;
  esac
  [[ -d $cross/rust/lib/rustlib/$target ]] || flags+=(-Z "build-std=std,panic_abort")
  maturin build --locked --release --manifest-path harness/Cargo.toml --target "$target" \
    --out "$dist" "${flags[@]}"

  name=judge-$version-$target
  folder=$CARGO_TARGET_DIR/$name
  rm -rf "$folder" "$dist/$name".*
  mkdir "$folder"
  cp -r README.md LICENSE docs "$folder"
  if [[ $target == *-windows-* ]]; then
    cp "$CARGO_TARGET_DIR/$target/release/judge.exe" "$folder"
    python -m zipfile --create "$dist/$name.zip" "$folder"
  else
    cp "$CARGO_TARGET_DIR/$target/release/judge" "$folder"
    tar --create --gzip --file "$dist/$name.tar.gz" --directory "$CARGO_TARGET_DIR" "$name"
  fi
done

cd "$dist"
sha256sum judge* | tee SHA256SUMS
