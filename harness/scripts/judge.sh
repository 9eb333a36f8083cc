#!/bin/sh
# Runs the harness, after building it if it has changed. Cargo takes longer to see that it has not
# than most test runs take. To be run from the repository's root.
set -eu
judge=target/quick/judge
built=target/quick/judge.built

if [ -z "${CARGO_TARGET_DIR:-}${CARGO_BUILD_TARGET:-}" ]; then
  changed=$(find harness/src harness/assets harness/Cargo.toml Cargo.toml Cargo.lock \
    -newer $built 2>/dev/null) || changed=all
  if [ -n "$changed" ] || [ ! -x $judge ]; then
    # The first build is long enough to want its progress shown.
    [ -x $judge ] && quiet=--quiet
    mkdir -p target/quick
    started=$(mktemp $built.XXXXXX)
    trap 'rm -f "$started"' EXIT
    cargo build --profile quick ${quiet:+"$quiet"} --target-dir target
    mv "$started" $built
  fi
  [ -x $judge ] && exec $judge "$@"
fi
exec cargo run --profile quick --quiet -- "$@"
