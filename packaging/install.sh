#!/bin/sh
# Runs the installer on the delivery tree around this script. docs/installing.md in hccl-build is
# its manual, and installer/main.sh the place to start reading.
# The copy in an installed prefix, under share/info/*/script/, only verifies and uninstalls.
# shellcheck source-path=SCRIPTDIR disable=SC2016 # The dollars in single quotes are for awk.
set -eu
package=$(dirname -- "$(readlink -f -- "$0")")

trap 'echo "error: the package is damaged: $package/installer is not whole" >&2; exit 2' EXIT
. "$package/installer/arguments.sh"
. "$package/installer/cann.sh"
. "$package/installer/change.sh"
. "$package/installer/lists.sh"
. "$package/installer/lock.sh"
. "$package/installer/main.sh"
. "$package/installer/package.sh"
. "$package/installer/prefix.sh"
. "$package/installer/suitability.sh"
. "$package/installer/transaction.sh"
. "$package/installer/verify.sh"
trap - EXIT

# installer/package.sh says what these four do.
carried() { cat "$package/$1"; }

unpack() { cp -RP "$package/payload/." "$1" && chmod -R u+w "$1"; }

archive() { fail "$package is unpacked already" "give --extract and --tar to a .run file"; }

# Digests are compared only for --check: hashing would cost more than the rest of an install.
check_payload() {
    cd "$package/payload" 2>/dev/null || damaged "$package/payload is missing"
    fault=$({
        section new "$entries"
        listed=$(paths "$entries")
        if [ "$check" = yes ]; then survey "$listed"; else echo list=disk && look "$listed"; fi
    } | over_lists '
        list == "new" { kind[$1] = $2; content[$1] = $4; size[$1] = $7 }
        list == "disk" && $2 == kind[$1] && ($2 != "f" || $4 == size[$1]) { sound[$1] = 1 }
        list == "content" && $2 != content[$1] { sound[$1] = 0 }
        END { for (path in kind) if (!sound[path]) print path }
    ' | sort | sed -n 1p)
    [ -z "$fault" ] || damaged "$package/payload/$fault is missing or changed"
}

home=
case $package in */share/info/*/script)
    # After a killed uninstall, only its backup is left of this copy.
    home=${package%/share/info/*} && home=${home%/"$WORK"/old} && home=${home%/"$WORK"/new}
    carried() { if [ "$1" = package.info ]; then cat "$package/../$1"; else cat "$package/$1"; fi; }
    ;;
esac
main "$home" "$@"
