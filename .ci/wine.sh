#!/usr/bin/env bash
# Puts Windows CPython into the given folder, to be run by Wine. tests/windows then uses it:
#   bash .ci/wine.sh /tmp/windows && SGDKIT_WINE=/tmp/windows pytest -m slow tests/windows
# It has no packages. The tests install them with Windows' own pip, as the READMEs say.
set -euo pipefail
folder=$(realpath -m "$1")

if ! command -v wine >/dev/null || ! command -v ld >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends binutils wine wine64 >/dev/null
fi

# Python 3.12 needs functions that Debian's Wine 8 lacks.
micromamba create --yes --quiet --override-channels --channel conda-forge \
    --platform win-64 --prefix "$folder/py" python=3.11 ucrt
rm -rf "$folder/py/lib"  # laid out for Linux, and to Windows the same name as Lib

export WINEPREFIX="$folder/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
wine winecfg -v win10

# Extensions written in Rust get random bytes from this library. Wine 8 has them under another name.
printf '%s\n' EXPORTS 'ProcessPrng = advapi32.SystemFunction036' >"$folder/random.def"
ld -m i386pep --shared --entry 0 "$folder/random.def" \
    --output "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
