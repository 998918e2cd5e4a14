# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# The package, and the questions about it. install.sh and the header of a .run file each define:
#   carried NAME    prints a file of the delivery tree, other than those in payload/
#   unpack FOLDER   copies what payload/ holds into that folder
#   archive         prints the delivery tree as a tar
#   check_payload   exits 2 if payload/ is damaged

# Everything is read now: an installed copy may soon remove its own files.
read_package() {
    info=$(carried package.info) || damaged "package.info is missing"
    [ "$(setting format "$info")" = $FORMAT ] || damaged "package.info is not in format $FORMAT"
    name=$(setting name "$info") version=$(setting version "$info") arch=$(setting arch "$info")
    records=share/info/$(setting share_info_name "$info")
    planner=$(carried installer/plan.awk) || damaged "installer/plan.awk is missing"
    set_env=$(carried installer/set_env.in) || damaged "installer/set_env.in is missing"
    if [ -z "$home" ]; then
        entries=$(carried entries.tsv) || damaged "entries.tsv is missing"
        is_sound "$entries" || damaged "entries.tsv is cut short or not in format $FORMAT"
    else
        case $action:$query:$check in uninstall::no | verify::no | :version:no | :info:no) ;; *)
            fail "this installed copy only verifies and uninstalls" "run the package itself" ;;
        esac
    fi
    if [ -n "$chip" ]; then
        socs=$(spaced "$(values soc "$info")")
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
        fail "cannot unpack into $extract" "fix the cause above, and empty it"
    say "Unpacked $name $version into $extract"
}
