# shellcheck shell=sh
# One command at a time changes a prefix.

LOCK_TRIES=70 # About ten seconds.

# Whether a process still has this FIFO open. If none has, writing to it fails.
is_held() {
    [ -p "$1" ] && [ ! -L "$1" ] || return
    # shellcheck disable=SC2094 # Opening it for writing alone would wait for a reader.
    (trap '' PIPE && exec 7<>"$1" 6>"$1" 7<&- && echo >&6) 2>/dev/null
}

# Each installer holds a FIFO open, and goes ahead if no other is held. The kernel closes it however
# the process ends, and unlike a process ID that shows across containers. flock cannot do the job
# alone, since BusyBox may lack it; where there is one, CANN's installers are kept out too.
take_lock() {
    command exec 8<>"$ticket" || return
    for rival in "$root/$WORK"/lock.*; do
        [ "$rival" != "$ticket" ] || continue
        ! is_held "$rival" || return
        rm -f "$rival"
    done
    [ -p "$ticket" ] || return # A rival took it for dead before it was open.
    if command -v flock >/dev/null && [ -w "${root%/*}/" ]; then
        command exec 9>>"${root%/*}/$CANN_LOCK" && flock -n 9 || return
        cann_lock=${root%/*}/$CANN_LOCK
    fi
}

lock() {
    tries=0 refusals=0 cann_lock='' ticket=$root/$WORK/$(mktemp -u lock.XXXXXX)
    while :; do
        # The name of made.N keeps the count for the next command, should this one be killed.
        if cause=$(mkdir -p "$root/$WORK/made.$missing" 2>&1 && mkfifo "$ticket" 2>&1); then
            if take_lock; then break; fi
            rm -f "$ticket"
        elif [ $((refusals += 1)) -ge 3 ]; then # Once is normal: a rival tidied up just then.
            fail "cannot write in $root: $cause" "fix that, or choose another --install-path"
        fi
        [ $((tries += 1)) -lt $LOCK_TRIES ] ||
            fail "another installer holds the lock on $root" "try again when it has finished"
        sleep "0.1$(($$ % 10))"
    done
    for path in "$root/$WORK"/made.*; do
        case ${path##*.} in *[!0-9]*) continue ;; esac # A rival may have removed them all.
        [ "${path##*.}" -le "$created" ] || created=${path##*.}
    done
}

# Also removes the directories that installers made, if nothing is left in them.
unlock() {
    cd /
    rm -f "$ticket" ${cann_lock:+"$cann_lock"}
    set -- "$root/$WORK"/made.* "$root/$WORK"
    path=$root
    while [ $((created -= 1)) -ge 0 ] && [ "$path" != "$rootfs" ]; do
        set -- "$@" "$path" && path=${path%/*}
    done
    rmdir "$@" 2>/dev/null || :
}
