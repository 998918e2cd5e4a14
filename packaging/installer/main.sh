# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# The installer's commands. install.sh and the header of a .run file both end by calling main, and
# give it these functions to reach the package with:
#   carried NAME    prints a file of the delivery tree, other than those in payload/
#   unpack FOLDER   copies what payload/ holds into that folder
#   archive         prints the delivery tree as a tar
#   check_payload   exits 2 if payload/ is damaged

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
    case $action:$pre_check in uninstall:no | verify:no | :no) ;; *) check_architecture ;; esac
    case $action:$check in uninstall:no | verify:no | :no) ;; *) (check_payload) ;; esac
    [ "$check" = no ] || say "The package is intact."
    [ -z "$extract" ] || extract_archive
    [ "$noexec" = no ] || [ -n "$extract" ] || say "Nothing is done, because of --noexec."
    [ "$noexec" = no ] && [ -n "$action" ] || exit 0

    open_prefix
    if [ "$action" = verify ]; then verify; else change_prefix; fi
}

# Everything is read now: an installed copy may soon remove its own files.
read_package() {
    info=$(carried package.info) || damaged "package.info is missing"
    [ "$(setting format "$info")" = $FORMAT ] || damaged "package.info is not in format $FORMAT"
    name=$(setting name "$info") version=$(setting version "$info") arch=$(setting arch "$info")
    records=share/info/$(setting share_info_name "$info")
    planner=$(carried installer/plan.awk) || damaged "installer/plan.awk is missing"
    if [ -z "$home" ]; then
        entries=$(carried entries.tsv) || damaged "entries.tsv is missing"
        is_sound "$entries" || damaged "entries.tsv is cut short or not in format $FORMAT"
    else
        case $action:$query:$check in uninstall::no | verify::no | :version:no | :info:no) ;; *)
            fail "this installed copy only verifies and uninstalls" "run the package itself" ;;
        esac
    fi
    if [ -n "$chip" ]; then
        socs=$(setting soc "$info" | paste -s -d ' ' -)
        warn "$chip does nothing here: the kernels for all chips are installed${socs:+ ($socs)}"
    fi
}

answer_query() {
    case $query in
    version) lines "$version" ;;
    info) lines "$info" ;;
    list) lines "$entries" | over_lists '{
        printf "%s %3s %-16s %10s %s\n", $2, $3, $6, $7, $1 ($2 == "l" ? " -> " $4 : "") }' ;;
    *) return 0 ;;
    esac
    exit
}

check_architecture() {
    machine=$(uname -m)
    [ "$machine" = "$arch" ] ||
        fail "this package is for $arch, and this machine is $machine" "get the one for $machine"
    [ "$pre_check" = no ] || say "The package suits this machine ($arch)."
}

run_tar() {
    [ $# -gt 0 ] || fail "--tar needs arguments for tar" "try --tar -tvf"
    (archive >/dev/null)
    operation=$1 && shift
    archive | tar "$operation" - "$@" || exit 1
    exit
}

extract_archive() {
    (archive >/dev/null)
    if [ -e "$extract" ] && [ -n "$(ls -A -- "$extract")" ]; then
        fail "$extract is not an empty directory" "give --extract a new one"
    fi
    archive | (mkdir -p -- "$extract" && cd -- "$extract" && tar -xomf -) ||
        fail "cannot unpack into $extract" "mend the cause above, and empty it"
    say "Unpacked $name $version into $extract"
}

# Enters $root and reads its records. A command that changes nothing takes no lock, unless it is
# --verify and has a killed command to clear up after.
open_prefix() {
    locate_root
    old='' others='' database='' uninstall_all='' created=$missing
    case $action in upgrade | uninstall | verify) [ "$missing" = 0 ] || not_installed ;; esac
    if [ "$dry_run" = no ] && { [ "$action" != verify ] || { [ -d "$root/$WORK" ] && [ -w "$root" ]; }; }; then
        begin
    elif [ -e "$root/$JOURNAL" ]; then
        fail "a change to $root is under way or was cut short" "run --verify as its owner"
    fi
    [ -d "$root" ] || return 0
    cd "$root" || exit
    read_records
    database=$(read_database)
    [ ! -f $UNINSTALL_ALL ] || [ "$action" = verify ] || uninstall_all=$(cat $UNINSTALL_ALL)

    owner=$(setting name "$old") origin=$(setting origin "$old")
    case $action in upgrade | uninstall | verify) [ -n "$old" ] || not_installed ;; esac
    if [ "$origin" = other ]; then
        fail "$owner came into $root with an image or a package manager" "change it in that way"
    elif [ "${owner:-$name}" != "$name" ]; then
        fail "$root holds $owner, which $name does not replace" \
            "uninstall $owner, or choose another --install-path"
    fi
}

not_installed() { fail "$name is not installed in $root" "check --install-path, or install it"; }

verify() {
    [ -z "$origin" ] || fail "CANN's installer recorded no digests for $name" "--upgrade it first"
    found=$(paths "$old" | survey)
    findings=$({ section old "$old" && lines "$others" && lines "$found"; } | over_lists '
        list == "old" { kind[$1] = $2; mode[$1] = $3; content[$1] = $4 }
        list == "old" || list == "other" { known[$1, "mode", $3]; known[$1, $4] }
        list == "disk" { disk[$1] = $2; disk_mode[$1] = substr($3, length($3) - 2) }
        list == "content" { disk_content[$1] = $2 }
        END {
            for (path in kind) {
                if (disk[path] == "") print path, "missing"
                else if (disk[path] != (kind[path] == "p" ? "d" : kind[path])) print path, "changed"
                else check(path)
            }
        }
        function check(path,    seen) {
            seen = disk_content[path]
            if (content[path] != "-" && !((path, seen) in known))
                print path, seen == "" && kind[path] == "f" ? "unreadable" : "changed"
            if (kind[path] ~ /[df]/ && disk_mode[path] != substr(mode[path], length(mode[path]) - 2) &&
                !((path, "mode", disk_mode[path]) in known) && !((path, "mode", "-") in known))
                print path, "mode " disk_mode[path] ", not " mode[path]
        }
    ')
    installed="$name $(setting version "$old") in $root"
    if [ -n "$findings" ]; then
        lines "$findings" | sort | sed "s/$TAB/: /"
        fail "$installed is not as it was installed" "--upgrade restores it, and saves edited files"
    fi
    say "$installed is as it was installed."
}

change_prefix() {
    type=$action wanted='' set_env=''
    if [ "$action" = upgrade ]; then
        type=$(setting type "$old") && type=${type:-full}
        [ "$(setting for_all "$old")" != yes ] || for_all=yes
    fi
    if [ "$action" = uninstall ]; then for_all=no; else select_entries && check_space; fi
    make_plan
    if [ "$dry_run" = yes ]; then show_plan && exit; fi

    stage=changing
    prepare_files
    commit "$journal"
    stage=committed
    report
}

# Sets $wanted to the rows to install, those that are written here included.
select_entries() {
    set_env=$(carried installer/set_env.in) || damaged "installer/set_env.in is missing"
    quoted=$(lines "$home" | sed "s/'/'\\\\''/g")
    line="export ASCEND_HOME_PATH="
    set_env="${set_env%%"$line"*}$line'$quoted'$NEWLINE${set_env#*"$line"*"$NEWLINE"}"
    digest=$(lines "$set_env" | sha256sum)
    wanted=$(lines "$entries" | over_lists '
        $1 == "set_env.sh" && $5 == "-" { $4 = digest }
        type == "full" || index("," $6 ",", "," type ",")
    ' type="$type" digest="${digest%% *}")
    case $wanted in *"${digest%% *}"*) ;; *) set_env='' ;; esac # The manifest has its own.
    wanted=$wanted$(printf '\n%s\tf\t%s\t-\t-' \
        "$records/installed.tsv" 440 "$records/ascend_install.info" 640)
}

# All of payload/ is unpacked beside the old version, and the lists need room too.
check_space() {
    space=$(stat -f -c "%a$TAB%S$TAB%b" "$base/")
    lack=$({ section space "$space" && section new "$entries"; } | over_lists '
        list == "space" { free = $1; unit = $2; is_sized = $3 > 0 }
        list == "new" { blocks += $2 == "d" ? 3 : int(($7 + unit - 1) / unit); text += 2 * length($0) }
        END {
            blocks += int(text / unit) + 16
            if (is_sized && blocks > free)
                printf "%.1f MiB are needed and %.1f MiB free\n", blocks * unit / 2^20, free * unit / 2^20
        }
    ')
    [ -z "$lack" ] || fail "no space for $root: $lack" "free some, or choose another --install-path"
}

# Sets $plan, as plan.awk prints it, and $journal. Fails if something is in the way.
make_plan() {
    database_text=$(new_database "$wanted") || exit
    uninstall_all_text=$(new_uninstall_all) || exit
    common=$(printf '%s\t%s\t%s\n' $DATABASE "${database_text:+f}" 640 \
        $UNINSTALL_ALL "${uninstall_all_text:+f}" 500 | sed "s/$TAB$TAB/$TAB-$TAB/")
    [ -z "$database_text" ] || wanted=$wanted$(printf '\nvar\td\t750\t-\t-')
    case $old in *"${TAB}EngineeringCommon"*) old=$old$NEWLINE$(common_block) ;; esac
    found=''
    if [ -d "$root" ]; then
        found=$(paths "$old$NEWLINE$wanted$NEWLINE$common$NEWLINE.$TAB$NEWLINE..$TAB" | survey)
    fi
    saved=1
    while [ -e "$root/saved.$saved" ] || [ -L "$root/saved.$saved" ]; do saved=$((saved + 1)); done
    saved=saved.$saved

    plan=$({
        section new "$info$NEWLINE$wanted" && section old "$old" && section common "$common"
        section database "$database" && lines "$others" && lines "$found"
    } | over_lists "$planner" for_all=$for_all created="$created" self="${records##*/}" saved=$saved)
    plan=$(lines "$plan" | sort -u)
    faults=$(tagged fault "$plan")
    if [ -n "$faults" ]; then
        fail "cannot change $root:$NEWLINE$(lines "$faults" | awk '
            NR <= 10 { print "  " $0 } END { if (NR > 10) print "  and " NR - 10 " more" }')" \
            "move these or uninstall their package, or choose another --install-path"
    fi
    journal=$(tagged journal "$plan")
    is_sound "$(as_list "$journal")" || fail "the records in $root contradict each other" "restore them"
}

show_plan() {
    lines "$journal" | over_lists '
        $2 == $3 && $2 != "f" || $1 ~ /^[.][.]?$/ { next }
        { print ($2 == "-" ? "add" : $3 == "-" ? "remove" : $2 $3 ~ /f/ ? "replace" : "chmod") " " $1 }
    '
    say "Nothing was changed in $root, because of --dry-run."
}

# Fills $WORK/new.
prepare_files() {
    new=$WORK/new
    mkdir -m 700 "$new"
    [ "$action" = uninstall ] || unpack "$new"
    mkdir -p "$new/var" "$new/$saved" "$WORK/made.$created"
    lines "$database_text" >"$new/$DATABASE"
    lines "$uninstall_all_text" >"$new/$UNINSTALL_ALL"
    if [ "$action" != uninstall ]; then
        [ -z "$set_env" ] || lines "$set_env" >"$new/set_env.sh"
        install_info >"$new/$records/ascend_install.info"
        as_list "$(printf '%s=%s\n' name "$name" version "$version" type "$type" for_all $for_all \
            cpu_objects "$(setting cpu_objects "$info")" created "$created" &&
            tagged record "$plan")" >"$new/$records/installed.tsv"
    fi
    (cd "$new" && set_modes "$(tagged mode "$plan")")
    link_into "$new/$saved" "$(tagged save "$plan")"
}

report() {
    tagged warning "$plan" | while IFS= read -r line; do warn "$line"; done
    tagged save "$plan" | while IFS= read -r path; do
        warn "$path was edited; it is kept as $root/$saved/$path"
    done
    case $action in
    uninstall) say "Removed $name from $root" && return ;;
    upgrade) say "Upgraded $name to $version (--$type) in $root" ;;
    *) say "Installed $name $version (--$type) in $root" ;;
    esac
    if [ "$(setting cpu_objects "$info")" = yes ]; then
        say "Its kernels are CPU objects: they do not run on an NPU."
    fi
    if [ -n "$(setting omitted "$info")" ]; then
        say "The files left out of this package are named in $records/package.info."
    fi
    say "To use it: . '$quoted/set_env.sh'"
}
