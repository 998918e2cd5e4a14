# shellcheck shell=sh
# The command line, and what is said to the user.

usage() {
    printf '%s\n' "Usage: ${0##*/} ACTION [OPTION...]

Actions:
  --run               install the runtime files
  --devel             install the files for development, such as headers
  --full              install everything
  --docker            install the files for containers; needs --docker-root
  --upgrade           replace the installed version, keeping its type and options
  --uninstall         remove what was installed
  --verify            report installed files that are changed, missing or have a wrong mode

Options:
  --install-path=P    work in P/cann (default: ~/Ascend; for root, /usr/local/Ascend)
  --docker-root=R     treat the directory R as the root filesystem
  --install-for-all   let all users read the files (always on for root)
  --allow-missing     allow the removal of installed files that are missing from this package
  --dry-run           list what would change, and change nothing
  --quiet             print only warnings, errors and what was asked for

About the package, with or without an action:
  --help, --version   print this text, or the version, and stop
  --info, --list      print its description, or its entries, and stop
  --check             compare its content with its SHA-256
  --pre-check         check that it is for this machine's architecture and NPUs
  --extract=D         unpack a .run file into the new or empty directory D
  --noexec            do not carry out the action
  --tar ARG...        run tar on the archive in a .run file, as in --tar -tvf, and stop

CANN's --pylocal, --setenv, --chip=C, --feature=F and --check-path=P are accepted, and do nothing.
The exit status is 0 for success, 2 for a damaged package, 15 after a signal, and otherwise 1."
}

# fail MESSAGE REMEDY [STATUS]
fail() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit "${3:-1}"
}

damaged() { fail "the package is damaged: $1" "get a fresh copy of it" 2; }

warn() { printf 'warning: %s\n' "$1" >&2; }

warn_each() { while IFS= read -r line; do warn "$line"; done; }

say() { [ "$quiet" = yes ] || printf '%s\n' "$1"; }

parse_arguments() {
    action='' query='' prefix='' rootfs='' extract='' chip=''
    for_all=no allow_missing=no dry_run=no quiet=no check=no pre_check=no noexec=no
    while [ $# -gt 0 ]; do
        case $1 in
        *[[:cntrl:]]*) fail "an argument contains a control character" "look for a tab or a CR" ;;
        --run | --devel | --full | --docker | --upgrade | --uninstall | --verify)
            [ "--${action:=${1#--}}" = "$1" ] || fail "both --$action and $1 were given" "give only one"
            ;;
        --install-path=?*) prefix=$(expand_home "${1#*=}") ;;
        --docker-root=?*) rootfs=$(expand_home "${1#*=}") ;;
        --extract=?*) extract=$(expand_home "${1#*=}") ;;
        --install-path | --install-path= | --docker-root | --docker-root= | --extract | --extract=)
            fail "${1%=} needs a directory" "write ${1%=}=DIRECTORY"
            ;;
        --install-for-all) for_all=yes ;;
        --allow-missing) allow_missing=yes ;;
        --dry-run) dry_run=yes ;;
        --quiet) quiet=yes ;;
        --check) check=yes ;;
        --pre-check) pre_check=yes ;;
        --noexec) noexec=yes ;;
        --version | --info | --list) query=${1#--} ;;
        --help | -h) usage && exit ;;
        --tar) shift && run_tar "$@" ;;
        --pylocal) warn "$1 does nothing here: wheels always go to python/site-packages" ;;
        --setenv) warn "$1 does nothing here: source set_env.sh in the installed prefix" ;;
        --feature=*) warn "$1 does nothing here: all features are installed" ;;
        --check-path=*) warn "$1 does nothing here: dependencies are looked for in the prefix" ;;
        --chip=*) chip=$1 ;;
        *) fail "unknown argument $1" "--help lists the actions and options" ;;
        esac
        shift
    done
    if [ "$action$query$extract$check$pre_check$noexec" = nonono ]; then
        fail "no action was given" "use --run, --devel or --full to install; --help lists the rest"
    elif [ "$action$rootfs" = docker ]; then
        fail "--docker needs a root filesystem" "add --docker-root=DIRECTORY"
    elif [ -n "$extract" ] && [ "$dry_run" = yes ]; then
        fail "both --extract and --dry-run were given" "--list shows what would be unpacked"
    fi
    uid=$(id -u)
    [ "$uid" != 0 ] || for_all=yes
}

# A shell leaves the tilde in --install-path=~/x alone.
expand_home() {
    case $1 in
    \~ | \~/*)
        [ -n "${HOME-}" ] || fail "HOME is not set, so $1 cannot be expanded" "give an absolute path"
        printf '%s\n' "$HOME${1#?}"
        ;;
    *) printf '%s\n' "$1" ;;
    esac
}
