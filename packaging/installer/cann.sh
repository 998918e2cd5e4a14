# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# The files through which CANN's own installers share a prefix with ours.

CANN_LOCK=ascend.lock               # Beside $root.
DATABASE=var/ascend_package_db.info # Sorted lines of BLOCK|PACKAGE,PACKAGE...
UNINSTALL_ALL=cann_uninstall.sh

# read_file_list FOLDER: prints a record like ours, with no modes or digests, for a package that
# came without one. Rows that leave the prefix are dropped.
read_file_list() {
    if [ -f "$1/package.info" ]; then
        printf 'origin=other\n' && grep -e ^name= -e ^cpu_objects= "$1/package.info"
    else
        printf 'origin=cann\nname=%s\ncreated=1\n' "${1##*/}"
    fi
    if [ -f "$1/ascend_install.info" ]; then
        sed -En 's/^[^=]*_Install_Type=(run|devel|full|docker).?$/type=\1/p' "$1/ascend_install.info"
    fi
    case $(stat -c %a "$1") in *[4-7]) echo for_all=yes ;; esac

    rows=$(awk -F , -v OFS="$TAB" -v info="$1/ascend_install.info" '
        function add(path, kind, digest, block) {
            while (sub("^[.]/|/[.]?$", "", path) || sub("/[.]?/", "/", path));
            if (("/" path "/") ~ "/[.]?[.]?/|\t") return
            print path, kind, "-", digest, block
            while (sub("/[^/]*$", "", path)) print path, "d", "-", "-", block
        }
        NR == 1 { add(info, "f", "-", "-") }
        NR > 1 && NF >= 14 {
            add($4, $2 == "mkdir" ? "d" : $2 == "copy_entity" ? "tree" : "f",
                length($13) == 64 ? $13 : "-", $14)
            for (n = $9 == "NA" ? 0 : split($9, links, ";"); n; n--) add(links[n], "l", "-", $14)
        }
    ' "$1/script/filelist.csv")
    {
        lines "$rows" | over_lists '$2 != "tree"'
        # The list does not name what is inside these, so a file there may be the user's. Of the
        # install that is taken over, only its installer and what this package has too are CANN's.
        lines "$rows" | over_lists '$2 == "tree" { print $1, $5 }' |
            while IFS=$TAB read -r path block; do
                [ -e "$path" ] || continue
                find "./$path" -name '*[[:cntrl:]]*' -prune -o -exec stat -c "%n$TAB%A" {} + |
                    over_lists '{ print substr($1, 3), $2 ~ /^d/ ? "d" : "f", "-", "-", block }' \
                        block="$block"
            done | if [ "$1" = "$records" ]; then known_entries; else cat; fi
    } | sort -u
}

# Of the rows on standard input, those that are in this package or in its script folder.
known_entries() {
    { section new "${entries-}" && echo list=found && cat; } | over_lists '
        list == "new" { listed[$1] }
        list == "found" && ($1 in listed || index($1, scripts) == 1)
    ' scripts="$records/script/"
}

# CANN's packages all list these links, in one block. A package of ours that holds one of them
# joins that block, and so may be the last of its owners, who must remove them all.
common_block() {
    for folder in bin conf devlib include lib64 pkg_inc; do
        [ "$(readlink $folder)" = "$arch-linux/$folder" ] || continue
        printf '%s\t%s\t-\t-\tEngineeringCommon\n' $folder l "$arch-linux/$folder" d
        [ $folder != include ] || printf '%s\td\t-\t-\t-\n' "$arch-linux/include/version"
    done
}

# The rows of the database as it is: a block, and the packages that own it.
read_database() { [ ! -f $DATABASE ] || tr -d '\r' <$DATABASE | tr '|' '\t'; }

# new_database ROWS: the database, with this package as an owner of just the blocks of those rows.
new_database() {
    { section new "$1" && section database "$database"; } | over_lists '
        list == "new" && $5 != "-" { wanted[$5] }
        list == "database" {
            count = split($2, names, ",")
            for (n = 1; n <= count; n++) {
                if (names[n] == self && !($1 in wanted)) continue
                if (names[n] == self) delete wanted[$1]
                owners[$1] = owners[$1] "," names[n]
            }
        }
        END {
            for (block in wanted) owners[block] = owners[block] "," self
            for (block in owners) print block "|" substr(owners[block], 2)
        }
    ' self="${records##*/}" | sort -t '|' -k 1,1
}

# The script that removes all packages, with or without this one. Nothing, if none is left.
new_uninstall_all() {
    script=$uninstall_all call="uninstall_package \"$records/script\""
    case $script in '' | *uninstall_package*) ;; *)
        fail "$root/$UNINSTALL_ALL does not belong to any package" "move it away" ;;
    esac
    [ -n "$script" ] || [ "$action" = uninstall ] || script=$(carried installer/cann_uninstall.in)
    script=$(lines "$script" | awk -v call="$call" -v action="$action" '
        ($0 == call || /^exit /) && action != "uninstall" && !listed++ { print call }
        $0 != call
        END { if (!listed && action != "uninstall") print call }
    ')
    case $script in *"${NEWLINE}uninstall_package "*) lines "$script" ;; esac
}

install_info() {
    key=$(lines "${records##*/}" | awk '{ gsub(/[^A-Za-z0-9]/, "_"); print toupper(substr($0, 1, 1)) substr($0, 2) }')
    # A container's user may have no name.
    user=$(id -un 2>/dev/null) || user=$uid
    group=$(id -gn 2>/dev/null) || group=$(id -g)
    path=${home%/*}
    printf "${key}_%s=%s\n" Install_Type "$type" Chip_Type all Feature_Type all \
        UserName "$user" UserGroup "$group" Install_Path_Param "${path:-/}" \
        Arch_Linux_Path "$arch-linux" Hetero_Arch_Flag n
}
