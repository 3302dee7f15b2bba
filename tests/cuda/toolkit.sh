#!/bin/sh
# toolkit.sh CMAKE: cmake/toolkit.cmake must refuse an old nvcc if CUDA is asked for, and else build without it.
set -eu
cmake=$1 script=$(cd "$(dirname "$0")/../.." && pwd)/cmake/toolkit.cmake
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
cat >"$place/choose.cmake" <<CMAKE
cmake_minimum_required(VERSION 3.22)
include("$script")
message("SHEAF_CUDA is \${SHEAF_CUDA}.")
CMAKE

# expect VERSION CHOICE PATTERN: what CMake says, as one line, must match.
expect() {
    printf '#!/bin/sh\necho "Cuda compilation tools, release %s, V%s"\n' "${1%.*}" "$1" >"$place/nvcc"
    chmod +x "$place/nvcc"
    said=$(CUDACXX=$place/nvcc "$cmake" -DSHEAF_CUDA="$2" -P "$place/choose.cmake" 2>&1 | tr -s '\n ' ' ')
    echo "nvcc $1, $2: $said"
    echo "$said" | grep -q "$3"
}

expect 12.4.131 ON 'Error.*needs CUDA 12.6 Update 2.*nvcc is 12.4.131'
expect 12.6.68 ON 'Error.*nvcc is 12.6.68'
expect 12.4.131 AUTO 'Warning.*nvcc is 12.4.131: building for the CPU only.*SHEAF_CUDA is OFF'
expect 12.4.131 OFF '^SHEAF_CUDA is OFF'
expect 12.6.77 ON '^SHEAF_CUDA is ON'
expect 13.0.88 ON '^SHEAF_CUDA is ON'
