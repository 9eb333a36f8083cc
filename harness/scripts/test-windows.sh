#!/usr/bin/env bash
# Builds the harness for Windows, and runs its tests under Wine with Windows toolchains.
# Arguments go to the test runner.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=harness/scripts/cross-tools.sh
source harness/scripts/cross-tools.sh

# Without the preloader, a program now and then fails to start.
need_packages wine wine64 wine64-preloader
need_conda windows-python --platform win-64 python=3.12
need_conda windows-rust --platform win-64 rust=1.93.1
need_conda windows-gcc --platform win-64 m2w64-gcc
need_conda windows-java --platform win-64 --no-deps openjdk=17

export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8 RUST_BACKTRACE=0 INSTA_UPDATE=no
export WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=d;winemenubuilder.exe=d'
stand_ins=harness/scripts/wine
mingw=x86_64-w64-mingw32
tools=$WINEPREFIX/drive_c/tools
rust=$cross/windows-rust/Library

forward() {
  $mingw-gcc -O1 -DTARGET="\"$2\"" $stand_ins/forward.c -o "$tools/$1.exe"
}

prepare_wine() {
  wineboot --init >/dev/null 2>&1
  $mingw-gcc -shared -O2 $stand_ins/random.c -ladvapi32 \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  mkdir -p "$tools"
  forward gcc $mingw-gcc
  forward g++ $mingw-g++

  # Microsoft's linker and libraries cannot be had here, so Rust's own linker and MinGW's stand in.
  forward link 'rust-lld -flavor link'
  for name in kernel32 ntdll userenv ws2_32 dbghelp advapi32 bcrypt; do
    cp /usr/$mingw/lib/lib$name.a "$tools/$name.lib"
  done
  cp /usr/$mingw/lib/libucrtbase.a "$tools/msvcrt.lib"
  $mingw-gcc -O1 -c $stand_ins/startup.c -o "$tools/startup.o"
  $mingw-ar x --output "$tools" "$($mingw-gcc -print-libgcc-file-name)" _chkstk_ms.o
  $mingw-ar rs "$tools/msvcrt.lib" "$tools"/*.o
  touch "$WINEPREFIX/prepared"
}
[[ -f $WINEPREFIX/prepared ]] || prepare_wine

WINEPATH=$(printf 'Z:%s;' "$tools" "$rust/bin" "$rust/lib/rustlib/x86_64-pc-windows-msvc/bin" \
  "$cross/windows-gcc/Library/mingw-w64/bin" \
  "$cross/windows-python" "$cross/windows-java/Library/lib/jvm/bin" | tr / '\134')
export INSTA_WORKSPACE_ROOT=Z:$PWD
export WINEPATH LIB='C:\tools' VCINSTALLDIR="C:\\" VSCMD_ARG_TGT_ARCH=x64

# Starting the server anew for each program would take longer than most tests.
wineserver --wait
wineserver --persistent
wineboot >/dev/null 2>&1
trap 'wineserver --kill' EXIT
CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine \
  cargo test --locked -Zbuild-std --target x86_64-pc-windows-gnu --no-fail-fast -- "$@"
