# shellcheck shell=sh
# The order of a command. install.sh and the header of a .run file both end by calling main.

# main HOME ARGUMENT...: HOME is empty, except for a copy of the installer that is installed there.
main() {
    umask 022
    export LC_ALL=C
    unset CDPATH
    [ -z "${BASH_VERSION-}" ] || eval 'set -o posix' # Or else $(...) would ignore set -e.
    home=$1 && shift
    parse_arguments "$@"
    read_package
    answer_query
    locate_rootfs
    case $action:$pre_check in uninstall:no | verify:no | :no) ;; *) check_architecture; check_chips ;; esac
    case $action:$check in uninstall:no | verify:no | :no) ;; *) (check_payload) ;; esac
    [ "$check" = no ] || say "The package is intact."
    [ -z "$extract" ] || extract_archive
    [ "$noexec" = no ] || [ -n "$extract" ] || say "Nothing is done, because of --noexec."
    [ "$noexec" = no ] && [ -n "$action" ] || exit 0

    open_prefix
    if [ "$action" = verify ]; then verify; else change_prefix; fi
}

# Enters $root and reads its records. A command that changes nothing takes no lock, unless it is
# --verify and has a killed command to clear up after.
open_prefix() {
    locate_root
    old='' others='' origin='' database='' uninstall_all='' created=$missing
    case $action in upgrade | uninstall | verify) [ "$missing" = 0 ] || not_installed ;; esac
    if [ "$dry_run" = no ] && { [ "$action" != verify ] || { [ -d "$root/$WORK" ] && [ -w "$root" ]; }; }; then
        begin
    elif [ -e "$root/$JOURNAL" ]; then
        fail "a change to $root is in progress or was interrupted" "run --verify as its owner"
    fi
    [ -d "$root" ] || return 0
    cd "$root" || exit
    read_records
    database=$(read_database)
    [ ! -f $UNINSTALL_ALL ] || [ "$action" = verify ] || uninstall_all=$(cat $UNINSTALL_ALL)

    owner=$(setting name "$old") origin=$(setting origin "$old")
    case $action in upgrade | uninstall | verify) [ -n "$old" ] || not_installed ;; esac
    # CANN's installer records only the folder's name, such as "runtime" for npu-runtime.
    [ "$origin:$(setting cpu_objects "$info")" != cann:no ] || owner=$name
    if [ "$origin" = other ]; then
        fail "$owner was installed in $root by an image or a package manager" "use that tool to change it"
    elif [ "${owner:-$name}" != "$name" ]; then
        fail "$root contains $owner, which $name does not replace" \
            "uninstall $owner, or choose another --install-path"
    fi
}

not_installed() { fail "$name is not installed in $root" "check --install-path, or install it"; }
