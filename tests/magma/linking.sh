#!/bin/sh
# linking.sh LIBRARY CC [FLAG...]: checks what the MAGMA layer exports, and builds program.c against it as C
# and as C++: without CUDA's headers and, if there is a toolkit, with them before and after MAGMA's.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
library=$1
cc=$2
shift 2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
set -- "$@" -Wall -Werror "-I$here/../../magma/include" "$here/program.c" -x none "$library" -lm \
    "-Wl,-rpath,$(dirname "$library")" -o "$work/program"

nm --dynamic --defined-only --format=just-symbols "$library" | sort >"$work/exported"
"$cc" -E -P -DSHEAF_MAGMA_WITHOUT_CUDA "$here/../../magma/include/magmasparse.h" |
    grep -oE '\bmagma(blas)?_[a-z_]+\(' | tr -d '(' | grep -vE 'ceildiv|roundup' | sort -u >"$work/declared"
diff "$work/declared" "$work/exported" || { echo "The exports are not what the headers declare." && exit 1; }
if readelf --dynamic "$library" | grep -E 'NEEDED.*libcu'; then
    echo "The library must not link CUDA." && exit 1
fi

if "$cc" -DWITH_ABSENT_ROUTINE "$@" 2>"$work/log" || ! grep -q 'undefined.*magma_dgetf2_batched' "$work/log"; then
    cat "$work/log"
    echo "A routine that is not provided must fail at link time." && exit 1
fi

cxx=$(command -v "${CXX:-c++}") || { echo "There is no C++ compiler." && exit 77; }
variants=SHEAF_MAGMA_WITHOUT_CUDA
if nvcc=$(PATH=$PATH:/usr/local/cuda/bin command -v nvcc); then
    variants="$variants CUDA_BEFORE CUDA_AFTER"
    set -- "$@" -isystem "$(dirname "$(realpath "$nvcc")")/../include"
fi
for variant in $variants; do
    echo "Building with $variant"
    "$cc" -std=c11 "-D$variant" "$@"
    "$work/program"
    "$cxx" -std=c++17 -x c++ "-D$variant" "$@"
    "$work/program"
done
