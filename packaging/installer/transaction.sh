# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# Changes $root as a whole or not at all.
#
# $WORK/new holds the files as they will be, and $WORK/old a hard link to each that will go. A row
# of the journal is a path, its state before and its state after: "-" for nothing, "f" for a file
# or link, or the mode of a directory. With those, switch_to reaches either side from any point
# between them. As long as $WORK/journal exists, the old side is the true one.

JOURNAL=$WORK/journal

# link_into DIRECTORY PATHS
link_into() {
    [ -n "$2" ] || return 0
    (cd "$1" && each "$(lines "$2" | sed -n 's|/[^/]*$||p' | uniq)" mkdir -p)
    each "$2" sh -c 'exec cp -lP --parents "$@" "$0"' "$1"
}

# set_modes ROWS: each is a path and its mode.
set_modes() {
    for mode in $(lines "$1" | cut -f 2 | sort -u); do
        each "$(lines "$1" | sed -n "s/$TAB$mode\$//p")" chmod "$mode"
    done
}

# compare SIDE JOURNAL PROGRAM: runs awk on the journal's rows, with the state to reach as `to`,
# the other as `from`, and the kind and mode on disk as `found` and `mode`.
compare() {
    found=$(look "$(paths "$2")")
    { section disk "$found" && section journal "$2"; } | over_lists '
        list == "disk" { kinds[$1] = $2; modes[$1] = $3; next }
        { found = kinds[$1]; mode = modes[$1] }
        { to = side == "old" ? $2 : $3; from = side == "old" ? $3 : $2 }
        function is_directory(state) { return state ~ /^[0-7]+$/ }
    '"$3" side="$1"
}

# switch_to SIDE JOURNAL
switch_to() {
    steps=$(compare "$1" "$2" '
        found == "d" && mode !~ /[2367]..$/ { print "open", $1 }
        found == "d" && !is_directory(to) && is_directory(from) { print "rmdir", $1 }
        found ~ /[^d]/ && (to == "f" || from == "f") { print "rm", $1; found = "" }
        found != "d" && is_directory(to) { print (found == "" ? "mkdir" : "blocked"), $1 }
        # Linked last, so that no record claims a version whose files are not yet there.
        to == "f" { print ($1 ~ "^share/info/" ? "record" : "link"), $1 }
    ')
    blocked=$(tagged blocked "$steps") && blocked=${blocked%%"$NEWLINE"*}
    [ -z "$blocked" ] || fail "$root/$blocked is no longer a directory" "move it away"

    each "$(tagged open "$steps")" chmod u+w
    each "$(tagged rm "$steps")" rm -f
    each "$(tagged rmdir "$steps" | sort -r)" rmdir --ignore-fail-on-non-empty
    each "$(tagged mkdir "$steps")" mkdir
    links=$(tagged link "$steps" && tagged record "$steps")
    (cd "$WORK/$1" && link_into "$root" "$links")

    # A directory that had to stay for a user's files gets its mode back too.
    directories=$(lines "$2" | over_lists '$2 $3 ~ /[0-7]/')
    modes=$(compare "$1" "$directories" '
        { wanted = is_directory(to) ? to : from }
        found == "d" && mode != wanted { print $1, wanted }
    ')
    set_modes "$modes"
}

# flush [LIST...]: against a power cut. A first install has nothing to lose, and waits only for the
# lists, without which no later command could repair it.
flush() { if [ -n "$leaving" ]; then sync -f .; elif [ $# -gt 0 ]; then sync "$@"; fi; }

# commit JOURNAL: $WORK/new must be complete.
commit() {
    mkdir -m 700 "$WORK/old"
    leaving=$(lines "$1" | over_lists '$2 == "f" { print $1 }')
    link_into "$WORK/old" "$leaving"
    as_list "$1" >"$JOURNAL.new"
    flush "$JOURNAL.new" "$WORK/new/$records/installed.tsv"
    mv "$JOURNAL.new" "$JOURNAL"
    switch_to new "$1"
    flush
    trap '' HUP INT PIPE TERM
    rm "$JOURNAL"
}

# save_later_edits JOURNAL: a killed command may have left what looked like a whole version.
save_later_edits() {
    present=$(look "$(paths "$1")")
    edited=$(lines "$present" | over_lists '$2 == "f" { print $1 }' | while IFS= read -r path; do
        # shellcheck disable=SC3013 # POSIX has had -ef and -nt since 2024, and every shell longer.
        if [ "$path" -ef "$WORK/old/$path" ]; then
            continue
        elif [ "$path" -nt "$JOURNAL" ] || ! [ "$path" -ef "$WORK/new/$path" ]; then
            printf '%s\n' "$path"
        fi
    done)
    [ -n "$edited" ] || return 0
    choose_saved_folder "$1"
    mkdir -m 750 "$saved"
    link_into "$saved" "$edited"
    report_saved "$edited"
}

# choose_saved_folder [JOURNAL]: sets $saved to a name that is neither on disk nor in the journal.
choose_saved_folder() {
    saved=1
    while [ -e "$root/saved.$saved" ] || [ -L "$root/saved.$saved" ] ||
        [ -n "$(tagged "saved.$saved" "${1-}")" ]; do saved=$((saved + 1)); done
    saved=saved.$saved
}

report_saved() {
    lines "$1" | while IFS= read -r path; do
        warn "$path was edited; it is kept as $root/$saved/$path"
    done
}

# Returns to the old side if a change is unfinished, and clears $WORK.
recover() {
    if [ -e "$JOURNAL" ]; then
        journal=$(cat "$JOURNAL")
        if ! is_sound "$journal" || [ -L "$WORK/old" ]; then
            fail "$root/$JOURNAL is damaged or not in format $FORMAT" \
                "use the installer that wrote it"
        fi
        [ "$stage" != recovering ] || save_later_edits "$journal"
        switch_to old "$journal"
        sync -f .
        rm "$JOURNAL"
    fi
    rm -rf "$WORK/new" "$WORK/old" "$JOURNAL.new"
}

# Locks $root, enters it and recovers from a killed command. However the shell ends from here on,
# short of being killed, it leaves a whole version.
begin() {
    [ -w "$base/" ] || fail "you may not write in $base" "run this as its owner, or make it writable"
    stage=locking
    trap 'finish $?' EXIT
    trap 'exit 15' HUP INT PIPE TERM
    lock
    cd "$root" || exit
    stage=recovering
    [ ! -e "$JOURNAL" ] || warn "an earlier command in $root was interrupted; undoing its changes"
    recover
    stage=planning
}

# finish STATUS
finish() {
    trap '' HUP INT PIPE TERM
    set +e
    wait # Or the unpacking would go on filling what is cleared.
    case $stage in planning | changing | committed) (set -e && recover) ;; esac
    if [ "$stage" != locking ] && [ -e "$JOURNAL" ]; then
        (fail "$root is only partly changed" "fix the cause above; the next command then restores it")
    elif [ "$stage" = changing ]; then
        (fail "--$action did not finish, and $root is unchanged" "fix the cause, then repeat it")
    fi
    unlock
    case $1 in 0 | 15) exit "$1" ;; *) exit 1 ;; esac
}
