#!/usr/bin/env bash
# Sourced by the scripts that build for other systems. Installs, under target/cross, a Rust that has
# its library's source, and the C compilers and linkers: MinGW for Windows, and zig for the rest.

cross=$PWD/target/cross
rust_version=1.96.0

tools=$cross
# shellcheck source=harness/scripts/install-tools.sh
source harness/scripts/install-tools.sh

need_conda rust --no-deps rust=$rust_version rust-src=$rust_version \
  rust-std-x86_64-unknown-linux-gnu=$rust_version rust-std-aarch64-apple-darwin=$rust_version
need_packages g++-mingw-w64-x86-64-win32
if ! cmp --silent harness/scripts/cross-requirements.txt "$cross/python/installed"; then
  python3 -m venv "$cross/python"
  "$cross/python/bin/pip" install --quiet --requirement harness/scripts/cross-requirements.txt
  cp harness/scripts/cross-requirements.txt "$cross/python/installed"
fi

export PATH=$cross/rust/bin:$cross/python/bin:$PATH
export CARGO_TARGET_DIR=$cross/build
# Lets a stable compiler build the standard library, for the targets that come without one.
export RUSTC_BOOTSTRAP=1
