#!/usr/bin/env bash
# Sourced by the scripts that need programs from Debian or from conda-forge.

need_packages() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  dpkg --status "$@" >/dev/null 2>&1 && return
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends "$@"
}

# need_conda NAME ARGUMENTS... fills $tools/NAME from conda-forge.
need_conda() {
  local folder=${tools:?}/$1
  shift
  [[ $(cat "$folder/installed" 2>/dev/null) == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "error: this needs micromamba, to fetch toolchains from conda-forge" >&2
    return 1
  fi
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$@" >/dev/null
  echo "$*" >"$folder/installed"
}
