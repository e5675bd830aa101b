#!/bin/sh
# Builds the extension for Linux on Arm with the crate's minimum Rust version, runs it under qemu,
# and compares its results with an x86-64 build. The argument is the bin folder of that build's venv.
set -eu
bin=$1
work=$PWD/target/arm
target=aarch64-unknown-linux-gnu
oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)

command -v micromamba >/dev/null || { echo "This needs micromamba, for conda-forge."; exit 1; }
create() {
    prefix=$work/$1
    shift
    [ -d "$prefix/bin" ] || micromamba create -qy --override-channels -c conda-forge -p "$prefix" "$@"
}
create "rust-$oldest" "rust=$oldest" "rust-std-$target=$oldest"
create python --platform linux-aarch64 python=3.11

rm -rf "$work/wheel" "$work/site"
(
    PATH=$work/rust-$oldest/bin:$PATH
    rustc --version | grep "^rustc $oldest\."
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc CARGO_PROFILE_DEV_OPT_LEVEL=1 \
        "$bin/maturin" build --quiet --locked --target $target --target-dir "$work/build" \
        --compatibility linux --out "$work/wheel"
)
"$bin/python" -m pip install --quiet --no-compile --only-binary=:all: --python-version 3.11 \
    --platform linux_aarch64 --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    --target "$work/site" "$work"/wheel/*.whl

# Takes the backend to run on Arm, and then the arguments of fingerprints.py.
compare() {
    backend=$1
    shift
    NOVA_LUNA_BACKEND=rust "$bin/python" tools/fingerprints.py "$@" >"$work/x86-64.txt"
    NOVA_LUNA_BACKEND=$backend PYTHONPATH=$work/site qemu-aarch64-static -L /usr/aarch64-linux-gnu \
        "$work/python/bin/python" tools/fingerprints.py "$@" >"$work/arm.txt"
    diff "$work/x86-64.txt" "$work/arm.txt"
    echo "Arm, $backend backend${1:+, $1}: all $(wc -l <"$work/arm.txt") digests match x86-64."
}
compare rust
compare rust --search
compare python
