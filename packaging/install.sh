#!/bin/sh
# Installs or removes the package that lies beside this script: package.info, entries.tsv and
# payload/. docs/installing.md in hccl-build describes those files and the record, installed.tsv.
# The copy that is installed in share/info/*/script/ has no payload, and only uninstalls.
#
# Lists of entries are kept in variables, one "KIND<tab>PATH<tab>MODE" to a line, parents first.
# KIND is f (file), l (link), d (directory) or p (a directory that was there before, and stays).
set -eu
umask 022
export LC_ALL=C
unset CDPATH

FORMAT=1
MAX_LINKS=40
TAB=$(printf '\t')

usage() {
    cat <<'END'
Usage: install.sh ACTION [OPTION...]

Actions:
  --run               install the runtime files
  --devel             install the files for development, such as headers
  --full              install everything
  --docker            install the files for containers; needs --docker-root
  --uninstall         remove what was installed

Options:
  --install-path=P    install under P/cann (default: ~/Ascend; for root, /usr/local/Ascend)
  --docker-root=R     treat the directory R as the root filesystem
  --install-for-all   let all users read the files (always so for root)
  --quiet             print only errors
  --help              print this text

The exit status is 0 for success, 2 for a damaged package and 1 for any other failure.
END
}

# fail MESSAGE REMEDY [STATUS]
fail() {
    printf 'error: %s\n  help: %s\n' "$1" "$2" >&2
    exit "${3:-1}"
}

say() { [ "$quiet" = yes ] || printf '%s\n' "$1"; }

lines() { [ -z "$1" ] || printf '%s\n' "$1"; }

# each COMMAND...: runs it on the relative paths on standard input, many to a process.
each() { sed 's|^|./|' | tr '\n' '\0' | xargs -0 -r "$@"; }

# setting KEY FILE
setting() { sed -n "s/^$1=//p" "$2"; }

# inspect PATH: sets $found to the KIND of what is there, to "other", or to nothing.
inspect() {
    if [ -L "$1" ]; then found=l
    elif [ -d "$1" ]; then found=d
    elif [ -f "$1" ]; then found=f
    elif [ -e "$1" ]; then found=other
    else found=
    fi
}

parse_arguments() {
    action='' prefix='' rootfs='' for_all=no quiet=no
    for argument; do
        case $argument in
        --run | --devel | --full | --docker | --uninstall)
            [ -z "$action" ] || fail "both --$action and $argument were given" "choose one action"
            action=${argument#--}
            ;;
        --install-path=?*) prefix=${argument#*=} ;;
        --docker-root=?*) rootfs=${argument#*=} ;;
        --install-for-all) for_all=yes ;;
        --quiet) quiet=yes ;;
        --help | -h) usage && exit ;;
        --install-path | --install-path= | --docker-root | --docker-root=)
            fail "${argument%=} needs a directory" "write ${argument%=}=DIRECTORY" ;;
        --upgrade) fail "--upgrade is not supported yet" "install again, with --run for example" ;;
        --verify) fail "--verify is not supported yet" "--help lists what is" ;;
        *) fail "unknown argument $argument" "--help lists the actions and options" ;;
        esac
    done
    [ -n "$action" ] || fail "no action was given" "use --run, --devel, --full or --uninstall"
    if [ "$action" = docker ] && [ -z "$rootfs" ]; then
        fail "--docker needs a root filesystem" "add --docker-root=DIRECTORY"
    fi
    [ "$(id -u)" != 0 ] || for_all=yes
}

# Sets $package, $info, $name and $records, which is relative to $root.
locate_package() {
    package=$(dirname "$(readlink -f -- "$0")")
    info=$package/package.info
    case $package in */cann/share/info/*/script)
        info=${package%/*}/package.info
        [ "$action" = uninstall ] || fail "this copy only uninstalls" "run the package itself"
        [ -n "$prefix$rootfs" ] || prefix=${package%/cann/share/info/*}/
        ;;
    esac
    if [ ! -f "$info" ] || [ "$(setting format "$info")" != $FORMAT ]; then
        fail "$info is missing or not in format $FORMAT" "run the install.sh of a whole package" 2
    fi
    name=$(setting name "$info")
    records=share/info/$(setting share_info_name "$info")
}

# Sets $root to the real path of P/cann. Links and ".." are followed as a process confined to
# $rootfs would follow them, so none leads out of it.
locate_root() {
    [ "$(id -u)" != 0 ] || prefix=${prefix:-/usr/local/Ascend}
    # A shell leaves the tilde in --install-path=~/x alone.
    case ${prefix:=\~/Ascend} in \~ | \~/*)
        [ -n "${HOME:-}" ] || fail "HOME is not set" "give an absolute --install-path"
        prefix=$HOME${prefix#?}
        ;;
    esac
    if [ -n "$rootfs" ]; then
        [ -d "$rootfs" ] || fail "$rootfs is not a directory" "give an existing --docker-root"
        rootfs=$(cd -P -- "$rootfs" && pwd)
        rootfs=${rootfs%/}
    elif [ "${prefix#/}" = "$prefix" ]; then
        prefix=$PWD/$prefix
    fi

    reached='' rest=$prefix/ links=0
    while [ -n "$rest" ]; do
        part=${rest%%/*} rest=${rest#*/}
        if [ "$part" = .. ]; then
            reached=${reached%/*}
        elif [ -L "$rootfs$reached/$part" ]; then
            links=$((links + 1))
            [ $links -le $MAX_LINKS ] || fail "the links in $prefix form a loop" "mend them"
            rest=$(readlink "$rootfs$reached/$part")/$rest
            [ "${rest#/}" = "$rest" ] || reached=
        elif [ "${part:-.}" != . ]; then
            reached=$reached/$part
        fi
    done
    root=$rootfs$reached/cann
}

# read_list FILE STATUS: prints its entries, provided that each lies in a directory listed before
# it. Checking those directories for links is then enough to stay under $root.
read_list() {
    awk -F "$TAB" -v format="format=$FORMAT" '
        NR == 1 && $0 != format { exit 1 }
        NF < 2 { next }
        { parent = $2; nested = sub("/[^/]*$", "", parent) }
        NF < 3 || ("/" $2 "/") ~ "/[.]?[.]?/" || (nested && !(parent in listed)) { exit 1 }
        $1 ~ /^[dp]$/ { listed[$2] }
        { print; entries++ }
        END { if (!entries) exit 1 }
    ' <"$1" || fail "$1 is damaged or not in format $FORMAT" "use the installer that wrote it" "$2"
}

# paths KINDS LIST: the paths of those kinds in the list.
paths() { lines "$2" | awk -F "$TAB" -v kinds="$1" 'index(kinds, $1) { print $2 }'; }

# Keeps the paths on standard input at which something of the given kind is found.
only() {
    while IFS= read -r path; do
        inspect "$root/$path"
        [ "$found" != "$1" ] || printf '%s\n' "$path"
    done
}

# Sets $installed from the record of an earlier install, if there is one.
read_record() {
    installed=
    for path in "$root" "$root/share" "$root/share/info" "$root/$records"; do
        inspect "$path"
        [ "${found:-d}" = d ] || fail "$path is a link or a file" "make it a directory, or move it"
    done
    [ -e "$record" ] || return 0
    installed=$(read_list "$record" 1)
    # A product's CPU and device packages keep their records in the same place.
    owner=$(setting name "$record")
    [ "$owner" = "$name" ] || fail "$owner is installed in $root, not $name" "uninstall $owner"
    link=$(paths dp "$installed" | only l | sed -n 1p)
    [ -z "$link" ] || fail "$root/$link has become a link" "put the directory back, or remove it"
}

# Sets $wanted to the entries that the action selects, with the modes that they will get.
select_entries() {
    entries=$(read_list "$package/entries.tsv" 2)
    wanted=$(lines "$entries" | awk -F "$TAB" -v OFS="$TAB" -v type="$action" -v all="$for_all" '
        type != "full" && !index("," $4 ",", "," type ",") { next }
        all == "yes" && $1 != "l" {
            group = substr($3, 2, 1) + 0
            $3 = substr($3, 1, 2) (group % 4 >= 2 ? group - 2 : group)
        }
        { print $1, $2, $3 }
    ')
}

# Prints the records of all packages under $root, this one included.
all_records() {
    for file in "$root"/share/info/*/installed.tsv; do
        [ ! -f "$file" ] || cat "$file"
    done
}

# Fails unless the payload is whole and only our own files are in its way. Prints $wanted, with
# the directories that no package made marked p.
check_entries() {
    {
        # A directory is ours if any package made it; a file or link, only if this one did.
        { all_records | sed -n "/^d$TAB/p" && lines "$installed"; } | sed "s/^/owned$TAB/"
        lines "$wanted"
    } | awk -F "$TAB" -v OFS="$TAB" '
        $1 == "owned" { owned[$3] = owned[$3] $2; next }
        { print $0, owned[$2] }
    ' | while IFS=$TAB read -r kind path mode owned; do
        inspect "$package/payload/$path"
        if [ "$kind" != d ] && [ "$found" != "$kind" ]; then
            fail "the package lacks payload/$path" "get a fresh copy of it" 2
        fi
        inspect "$root/$path"
        case $kind:$found:$owned in
        ?::*) ;;
        ?:f:*f* | [fl]:l:*l*) ;; # Ours, from the install that this one replaces.
        d:d:*d*) ;;
        d:d:*) kind=p ;;
        *) fail "$root/$path is in the way" "move it, or uninstall the package that it is from" ;;
        esac
        printf '%s\t%s\t%s\n' "$kind" "$path" "$mode"
    done
}

# Prints how many directories, from $root upwards, are made by this install or were by an earlier.
count_created() {
    missing=0 path=$root
    while [ ! -e "$path/" ]; do
        missing=$((missing + 1)) path=${path%/*}
    done
    { echo $missing && all_records | sed -n 's/^created=//p'; } | sort -n | tail -n 1
}

# Makes read-only directories, such as those of mode 550, writable until end_changes.
begin_changes() {
    locked=$({ echo . && paths dp "$installed" && paths dp "$wanted"; } | sort -u | only d |
        while IFS= read -r path; do [ -w "$root/$path" ] || printf '%s\n' "$path"; done)
    trap 'end_changes; fail "--$action did not finish" "mend the cause, then repeat it"' EXIT
    trap exit HUP INT TERM
    mkdir -p "$root"
    cd "$root"
    lines "$locked" | each chmod u+w
}

end_changes() {
    lines "$locked" | only d | each chmod u-w || :
    locked=
}

# Leaves whatever the user has added, or has put in an entry's place.
remove_installed() {
    paths f "$installed" | only f | each rm -f
    paths l "$installed" | only l | each rm -f
    rm -f "$record" "$record.new"
    paths d "$installed" | only d | sort -r | each rmdir --ignore-fail-on-non-empty
}

# Comes before the files, so that an install that stops half-way can be repeated or removed.
write_record() {
    mkdir -p "${record%/*}"
    printf 'format=%s\nname=%s\ntype=%s\nfor_all=%s\ncreated=%s\n%s\n' \
        $FORMAT "$name" "$action" "$for_all" "$created" "$wanted" >"$record.new"
    mv -f "$record.new" "$record"
}

apply_modes() {
    for mode in $(lines "$wanted" | awk -F "$TAB" '$1 ~ /[df]/ && !seen[$3]++ { print $3 }'); do
        lines "$wanted" | awk -F "$TAB" -v mode="$mode" '$1 ~ /[df]/ && $3 == mode { print $2 }' |
            each chmod "$mode"
    done
    if [ "$for_all" = yes ]; then mode=755; else mode=750; fi
    [ "$created" -lt 1 ] || chmod $mode "$root"
    [ "$created" -lt 2 ] || [ "${root%/*}" = "$rootfs" ] || chmod $mode "${root%/*}"
}

install_package() {
    select_entries
    wanted=$(check_entries)
    created=$(count_created)

    begin_changes
    remove_installed
    write_record
    paths d "$wanted" | each mkdir -p
    # shellcheck disable=SC2016 # The inner shell expands these.
    (umask 077 && cd "$package/payload" && paths fl "$wanted" |
        each sh -c 'exec cp -P --parents "$@" "$0"' "$root")
    end_changes
    apply_modes
    trap - EXIT

    say "Installed $name $(setting version "$info") (--$action) in $root"
    if [ "$(setting cpu_objects "$info")" = yes ]; then
        say "Its kernels are CPU objects: they do not run on an NPU."
    fi
    if grep -q '^omitted=' "$info"; then
        say "The files left out of this package are named in $records/package.info."
    fi
}

uninstall_package() {
    [ -n "$installed" ] || fail "$name is not installed in $root" "check --install-path"
    wanted='' created=$(setting created "$record")

    begin_changes
    remove_installed
    end_changes
    trap - EXIT

    path=$root
    while [ "$created" -gt 0 ] && [ "$path" != "$rootfs" ] && rmdir "$path" 2>/dev/null; do
        created=$((created - 1)) path=${path%/*}
    done
    say "Removed $name from $root"
}

parse_arguments "$@"
locate_package
locate_root
record=$root/$records/installed.tsv
read_record
if [ "$action" = uninstall ]; then uninstall_package; else install_package; fi
