#!/bin/bash
# Stands in for CANN's compiler and linker, by the name that it is given. It records its call, has
# the host's tools do the work, and marks the result as Ascend code. It is not: nothing can run it.
set -eu
(IFS=$'\t' && echo "${0##*/}$IFS$*") >>"${0%/*}/calls.log"

set_machine() { printf '%b' "$1" | dd of="$2" bs=1 seek=18 conv=notrunc status=none; }

output=${*: -1}
if [ "${0##*/}" = ld.lld ]; then
    scratch=$(mktemp -d)
    trap 'rm -r "$scratch"' EXIT
    for argument in "${@:1:$#-1}"; do
        case $argument in *.o) cp "$argument" "$scratch" ;; esac
    done
    for unit in "$scratch"/*.o; do
        dd if="$BASH" of="$unit" bs=1 skip=18 seek=18 count=2 conv=notrunc status=none
    done
    ld --unresolved-symbols=ignore-all -e 0 "$scratch"/*.o -o "$output"
else
    kept=()
    while [ $# -gt 0 ]; do
        case $1 in
        -x | -mllvm) shift ;;
        --cce-aicore-arch=*) architecture=${1#*=dav-?} && kept+=("-D__CCE_AICORE__=${architecture%-vec}") ;;
        --cce-* | -O2) ;;
        *) kept+=("$1") ;;
        esac
        shift
    done
    g++ -x c++ "${kept[@]}"
fi
[ -n "${STAND_IN_FORGETS_THE_MARK:-}" ] || set_machine '\x29\x10' "$output"
