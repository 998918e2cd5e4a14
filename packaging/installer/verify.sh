# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# Compares an install with its record.

verify() {
    [ -z "$origin" ] || fail "CANN's installer recorded no digests for $name" "run --upgrade first"
    found=$(survey "$(paths "$old")")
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
