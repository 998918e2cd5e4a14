# shellcheck shell=sh
# The prefix: where it is, and what is installed in it.

MAX_LINKS=40
WORK=.hccl-installer # Under $root, while a command runs or after it was killed.

# resolve PATH: follows links and ".." as a process confined to $rootfs would, so none leads out.
resolve() {
    reached='' rest=$1/ links=0
    while [ -n "$rest" ]; do
        part=${rest%%/*} rest=${rest#*/}
        if [ "$part" = .. ]; then
            reached=${reached%/*}
        elif [ -L "$rootfs$reached/$part" ]; then
            links=$((links + 1))
            [ $links -le $MAX_LINKS ] || fail "the links in $1 form a loop" "fix them"
            rest=$(readlink "$rootfs$reached/$part")/$rest
            [ "${rest#/}" = "$rest" ] || reached=
        elif [ "${part:-.}" != . ]; then
            reached=$reached/$part
        fi
    done
    printf '%s\n' "$reached"
}

locate_rootfs() {
    [ -n "$rootfs" ] || return 0
    [ -d "$rootfs" ] || fail "$rootfs is not a directory" "give an existing --docker-root"
    rootfs=$(readlink -f -- "$rootfs") && rootfs=${rootfs%/}
}

# Sets $home to P/cann as programs will see it, $root to its real path, $base to the nearest of
# that and its parents that exists, and $missing to how many levels lie between the two.
locate_root() {
    if [ -z "$home" ] || [ -n "$prefix$rootfs" ]; then
        [ "$uid" != 0 ] || prefix=${prefix:-/usr/local/Ascend}
        [ -n "$prefix" ] || prefix=$(expand_home \~/Ascend)
        [ -n "$rootfs" ] || [ "${prefix#/}" != "$prefix" ] || prefix=$PWD/$prefix
        prefix=$(resolve "$prefix")
        # As in CANN, P/cann may stand for P.
        if [ -f "$rootfs$prefix/$DATABASE" ] || [ -d "$rootfs$prefix/$WORK" ]; then
            home=$prefix
        else
            home=$(resolve "$prefix/cann")
            case $home in "$prefix"/*) ;; *)
                fail "$rootfs$prefix/cann is a link that points outside the prefix" "move it away" ;;
            esac
        fi
    fi
    root=$rootfs$home base=$rootfs$home missing=0
    case $root in *[[:cntrl:]]*) fail "$root contains a control character" "choose another path" ;; esac
    until [ -e "${base:-/}" ]; do base=${base%/*} missing=$((missing + 1)); done
    [ -d "$base/" ] || fail "$base is not a directory" "choose another --install-path"
    [ -x "$base/" ] || fail "you may not enter $base" "run this as the user who owns it"
    for path in "$root/$WORK" "$root/share" "$root/share/info" "${root%/*}/$CANN_LOCK"; do
        [ ! -L "$path" ] || fail "$path is a link" "move it away"
    done
}

# Whether the package in that folder was installed elsewhere: then what is above $root is the user's.
was_moved() {
    recorded=$(sed -n 's/^[^=]*_Install_Path_Param=//p' "$1/ascend_install.info" 2>/dev/null) || :
    [ "${recorded%/}" != "${home%/*}" ]
}

# Sets $old to the record of this package's install, and $others to the sections of the other
# packages. $created counts the directories from $root upwards that an installer made.
read_records() {
    old='' others=''
    for folder in share/info/*; do
        if [ -L "$folder" ]; then
            continue
        elif [ -f "$folder/installed.tsv" ]; then
            list=$(cat "$folder/installed.tsv")
            is_sound "$list" || fail "$root/$folder/installed.tsv is damaged or not in format $FORMAT" \
                "restore it, or use the installer that wrote it"
        elif [ -f "$folder/script/filelist.csv" ]; then
            list=$(read_file_list "$folder")
        else
            continue
        fi
        count=$(setting created "$list")
        if [ "${count:-0}" -gt 1 ] && was_moved "$folder"; then count=1; fi
        [ "${count:-0}" -le "$created" ] || created=$count
        if [ "$folder" = "$records" ]; then old=$list; else
            case $action in uninstall | verify) ;; *)
                [ "$(setting name "$list")" != "$name" ] ||
                    fail "$root contains another $name, made from another manifest" \
                        "run $root/$folder/script/uninstall.sh first" ;;
            esac
            others=$others$(section other "$list")$NEWLINE
        fi
    done
}
