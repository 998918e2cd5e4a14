# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# Whether the package suits the machine, its NPUs and the other packages in the prefix.

check_architecture() {
    place="this machine" machine=$(uname -m)
    if [ -n "$rootfs" ]; then
        # Its shell tells, by the low byte of ELF's e_machine. A root without one takes any package.
        place="the root filesystem"
        case $(od -An -tu1 -j18 -N1 "$rootfs$(resolve /bin/sh)" 2>/dev/null) in
        *" 62") machine=x86_64 ;;
        *" 183") machine=aarch64 ;;
        *) machine=$arch ;;
        esac
    fi
    [ "$machine" = "$arch" ] ||
        fail "this package is for $arch, and $place is $machine" "get the one for $machine"
    [ "$pre_check" = no ] || say "The package suits $place ($arch)."
}

# Only a warning: a prefix may be on a disk that other machines mount.
check_chips() {
    pattern=$(setting npu "$info")
    [ -n "$pattern" ] && [ -z "$rootfs" ] || return 0
    shown=$(timeout 10 npu-smi info 2>/dev/null </dev/null | tr '[:lower:]' '[:upper:]' |
        sed -En 's/^[|] *[0-9]+[ |]+(ASCEND ?)?([39][0-9]0([A-Z_][-A-Z0-9_]*)?)[ |].*/\2/p' | sort -u)
    if [ -z "$shown" ] || lines "$shown" | grep -Eqx -e "$pattern"; then return; fi
    socs=$(spaced "$(values soc "$info")")
    warn "$name is for ${socs:-$(setting chip "$info")}, but npu-smi shows $(spaced "$shown")"
}

# Only warnings, as in CANN: packages may be installed and upgraded in any order.
check_dependencies() {
    self=$(lines "${records##*/}" | tr _ -)
    {
        section new "$(values requires "$info" | sed "s|^\([^ ]*\) |$self$TAB\1$TAB|")"
        printf '%s\tVersion\t%s\n' "$self" "$version" "$name" "$version"
        echo list=other
        [ ! -d "$root" ] || grep -sH '' share/info/*/version.info | tr -d '\r" ' | sed -En "
            s|^share/info/([^/]*)/version.info:(Version)=|\1$TAB\2$TAB|p
            s|^share/info/([^/]*)/version.info:required_package_(.*)_version=|\1$TAB\2$TAB|p"
    } | over_lists '
        { gsub(/_/, "-", $1); gsub(/_/, "-", $2) }
        list == "other" && $1 == self { next }
        $2 == "Version" { version[$1] = $3; next }
        { user[++count] = $1; needed[count] = $2; range[count] = $3 }
        END {
            for (n = 1; n <= count; n++) {
                if (user[n] != self && needed[n] != self) continue
                start = user[n] " needs " needed[n] " " range[n]
                if (!(needed[n] in version)) print start ", which is not installed"
                else if (!is_in(version[needed[n]], range[n])) print start ", not " version[needed[n]]
            }
        }
        # Commas separate alternatives, except that a lower bound and the upper one after it are one.
        function is_in(version, range,    terms, count, n, bounded, above) {
            count = split(range, terms, ",")
            for (n = 1; n <= count; n++) {
                if (terms[n] ~ /^>/) { bounded = 1; above = meets(version, terms[n]); continue }
                if (meets(version, terms[n]) && (terms[n] !~ /^</ || !bounded || above)) return 1
                if (terms[n] ~ /^</) bounded = above = 0
            }
            return above
        }
        # Only as many parts count as the term has, so 9.2.1 equals 9.2.
        function meets(version, term,    operator, have, want, count, n, difference) {
            match(term, /^[<>=]*/)
            operator = RLENGTH ? substr(term, 1, RLENGTH) : "="
            count = split(substr(term, RLENGTH + 1), want, ".")
            split(version, have, /[-.]/)
            for (n = 1; n <= count && !difference; n++) difference = have[n] - want[n]
            return index(operator, difference < 0 ? "<" : difference > 0 ? ">" : "=")
        }
    ' self="$self" | warn_each
}
