#!/bin/sh
# exports.sh LIBRARY...: fails unless each library exports sheaf_* symbols and no others.
set -eu
for library; do
    symbols=$(nm --dynamic --defined-only --format=just-symbols "$library")
    if [ -z "$symbols" ] || echo "$symbols" | grep -v '^sheaf_'; then
        echo "$library must export sheaf_* symbols only"
        exit 1
    fi
done
