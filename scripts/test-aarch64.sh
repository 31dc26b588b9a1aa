#!/usr/bin/env bash
# Runs the kernel and model tests on an emulated Cortex-A72, the Pi 4's core. It shows that the
# results are right there, and nothing about speed. Arguments replace the tests that pytest is given.
#
# It needs Debian 12 and uv, but not root, and installs nothing on this machine: all that it fetches
# goes to $EDGED_AARCH64, or else ~/.cache/edged-aarch64. Delete that folder to start afresh.
set -euo pipefail
cd "$(dirname "$0")/.."
work="${EDGED_AARCH64:-${XDG_CACHE_HOME:-$HOME/.cache}/edged-aarch64}"
mkdir -p "$work"
work="$(realpath "$work")"
root="$work/root"
python=3.11

# unpack ARCHITECTURE FOLDER PACKAGE...: from this machine's apt sources, with their dependencies.
unpack() {
    local apt="$work/apt-$1" folder="$2" package
    local options=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o Debug::NoLocking=true
        -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt")
    shift 2
    mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$folder"
    touch "$apt/status"
    apt-get "${options[@]}" update
    apt-get "${options[@]}" install --yes --download-only --no-install-recommends "$@"
    for package in "$apt"/archives/*.deb; do
        dpkg --extract "$package" "$folder"
    done
}

if [ ! -e "$root/proc/cpuinfo" ]; then
    unpack "$(dpkg --print-architecture)" "$work/qemu" qemu-user-static
    unpack arm64 "$root" "python$python" libstdc++6
    # Debian's link is absolute, and would lead out of the folder.
    ln -sf aarch64-linux-gnu/ld-linux-aarch64.so.1 "$root/lib/ld-linux-aarch64.so.1"
    # LiteRT picks its routines by this file, and crashes on the host's.
    mkdir -p "$root/proc"
    printf '%s\t: %s\n' processor 0 Features 'fp asimd evtstrm crc32 cpuid' 'CPU implementer' 0x41 \
        'CPU architecture' 8 'CPU variant' 0x0 'CPU part' 0xd08 'CPU revision' 3 >"$root/proc/cpuinfo"
fi

# The tests import edged from the checkout. Installing it gives its dependencies and entry points.
uv pip install --quiet --target "$work/site" --constraints constraints.txt --no-sources \
    --python-platform aarch64-manylinux_2_36 --python-version "$python" \
    --reinstall-package edged '.[demo]' hypothesis pytest pytest-timeout scipy

(($#)) || set -- tests/*/test_kernels.py tests/motion/test_cut.py tests/trackers/test_ksp_paths.py \
    tests/classifiers/test_litert.py tests/detectors/test_tflite.py
PYTHONHOME="$root/usr" PYTHONPATH="$PWD:$PWD/plugins:$work/site" NUMBA_CACHE_DIR="$work/kernels" \
    exec "$work/qemu/usr/bin/qemu-aarch64-static" -cpu cortex-a72 -L "$root" \
    "$root/usr/bin/python$python" -m pytest -p no:cacheprovider --timeout 3600 "$@"
