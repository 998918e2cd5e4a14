# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# Lists: what a package holds, what is recorded and what is on disk. They live in variables, so no
# temporary folder is needed, and tools get them whole, so no process is started for each file.
#
# A list is KEY=VALUE lines and rows. A row is a path and further fields, separated by tabs.
# Paths are relative to the current directory, and a directory comes before what is in it.

FORMAT=1
TAB=$(printf '\t')
NEWLINE='
'

lines() { [ -z "$1" ] || printf '%s\n' "$1"; }

# setting KEY LIST
setting() {
    top=$NEWLINE$2$NEWLINE && top=${top%%"$TAB"*}
    case $top in *"$NEWLINE$1="*"$NEWLINE"*)
        top=${top#*"$NEWLINE$1="} && lines "${top%%"$NEWLINE"*}" ;;
    esac
}

# values KEY LIST: of a key that may be repeated.
values() { case $2 in *"$1="*) lines "$2" | sed -n "s/^$1=//p" ;; esac; }

spaced() { lines "$1" | paste -s -d ' ' -; }

paths() { lines "$1" | cut -s -f 1; }

# tagged TAG LINES: those that start with the tag and a tab, without them.
tagged() { case $2 in *"$1$TAB"*) lines "$2" | sed -n "s/^$1$TAB//p" ;; esac; }

# section NAME LIST: a list as one of several in the input of over_lists.
section() { printf 'list=%s\n%s\n' "$1" "$2"; }

# over_lists PROGRAM [VARIABLE=VALUE...]: runs awk on the rows of sections.
over_lists() {
    program=$1 && shift
    awk '
        BEGIN { FS = OFS = "\t" }
        /^list=[a-z]*$/ { list = substr($0, 6) }
        NF < 2 { split($0, pair, "="); setting[list, pair[1]] = pair[2]; next }
        function parent(path) { return sub("/[^/]*$", "", path) ? path : "" }
    '"$program" "$@"
}

# For a subshell: from here on, a variable without quotes stands for its lines.
by_line() { set -f && IFS=$NEWLINE; }

# each PATHS COMMAND...: runs it on the paths, many to a process.
each() {
    batch=$1 && shift
    # shellcheck disable=SC2086 # See by_line.
    [ -z "$batch" ] || { by_line && printf './%s\0' $batch; } | xargs -0 "$@"
}

# is_sound LIST: whether it is whole, in our format, and names nothing outside its directory.
is_sound() {
    lines "$1" | over_lists '
        NF < 3 || ("/" $1 "/") ~ "/[.]?[.]?/" && $1 !~ /^[.][.]?$/ { bad = 1 }
        parent($1) != "" && !(parent($1) in listed) { bad = 1 }
        { listed[$1]; rows++ }
        END { exit bad || !rows || rows != setting["", "rows"] || setting["", "format"] != format }
    ' format=$FORMAT
}

# as_list ROWS: with the settings that is_sound looks for.
as_list() { printf 'format=%s\nrows=%s\n%s\n' $FORMAT "$(lines "$1" | grep -c "$TAB")" "$1"; }

# look PATHS: prints the kind (d, f, l or ?), mode and size of what is at each. Whatever lies behind
# a link counts as absent: that is what keeps every change inside the prefix.
look() (
    by_line
    present=$(for path in $1; do
        if [ -e "$path" ] || [ -L "$path" ]; then printf '%s\n' "$path"; fi
    done | sort -u)
    found=$(each "$present" stat -c "%n$TAB%A$TAB%a$TAB%s")
    [ -z "$found" ] || lines "$found" | over_lists '
        { $1 = substr($1, 3); $2 = $2 ~ /^-/ ? "f" : $2 ~ /^[dl]/ ? substr($2, 1, 1) : "?" }
        parent($1) == "" || kind[parent($1)] == "d" { kind[$1] = $2; print }
    '
)

# survey PATHS: prints the sections "disk", as look does, and "content", with the target of each
# link and the SHA-256 of each readable file.
survey() (
    by_line
    found=$(look "$1")
    section disk "$found"
    echo list=content
    { files=$(for row in $found; do
        path=${row%%"$TAB"*}
        case $row in
        *"${TAB}f$TAB"*) [ ! -r "$path" ] || printf '%s\n' "$path" ;;
        *"${TAB}l$TAB"*)
            target=$(readlink "./$path")
            case $target in *[[:cntrl:]]*) ;; *) printf '%s\t%s\n' "$path" "$target" >&3 ;; esac
            ;;
        esac
    done); } 3>&1
    digests=$(each "$files" sha256sum)
    # GNU marks the line of a name that holds a backslash, and doubles that.
    lines "$digests" | sed -e '/^\\/{s///;s/\\\\/\\/g;}' -e "s|^\([^ ]*\)  \./\(.*\)|\2$TAB\1|"
)
