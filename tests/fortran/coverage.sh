#!/bin/sh
# coverage.sh COMPILER MODULES LIBRARY...: fails unless the Fortran module has each function that the libraries export.
# NAME_f, which takes a Fortran communicator, goes by NAME.
set -eu
compiler=$1 modules=$2
shift 2
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT

module_has() {
    printf 'use sheaf, only: %s\n' "$@" >"$place/names.f90"
    echo end >>"$place/names.f90"
    "$compiler" -I"$modules" -c "$place/names.f90" -o "$place/names.o"
}

names=$(nm --dynamic --defined-only "$@" | sed -n 's/_f$//; s/.* T sheaf_/sheaf_/p' | sort -u)
echo "$names" | grep -qx sheaf_solve
# shellcheck disable=SC2086
module_has $names
if module_has sheaf_no_such_function 2>/dev/null; then
    echo "The compiler accepts a name that the module lacks."
    exit 1
fi
