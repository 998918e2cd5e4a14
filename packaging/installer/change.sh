# shellcheck shell=sh disable=SC2016 # The dollars in single quotes are for awk.
# Install, upgrade and uninstall: plan.awk decides what changes, and transaction.sh changes it.

change_prefix() {
    type=$action wanted=''
    if [ "$action" = upgrade ]; then
        type=$(setting type "$old") && type=${type:-full}
        [ "$(setting for_all "$old")" != yes ] || for_all=yes
    fi
    [ "$action" = uninstall ] || check_space
    [ "$dry_run" = yes ] || start_unpacking
    quoted=$(lines "$home" | sed "s/'/'\\\\''/g")
    line="export ASCEND_HOME_PATH="
    set_env="${set_env%%"$line"*}$line'$quoted'$NEWLINE${set_env#*"$line"*"$NEWLINE"}"
    if [ "$action" = uninstall ]; then for_all=no; else select_entries; fi
    make_plan
    [ "$action" = uninstall ] || check_dependencies
    if [ "$dry_run" = yes ]; then show_plan && exit; fi

    stage=changing
    prepare_files
    commit "$journal"
    stage=committed
    report
}

# In the background, since it takes longest and needs no plan.
start_unpacking() {
    new=$WORK/new
    {
        mkdir -m 700 "$new"
        [ "$action" = uninstall ] || unpack "$new"
    } &
    unpacking=$!
}

# Sets $wanted to the rows to install, those that are written here included.
select_entries() {
    digest=$(lines "$set_env" | sha256sum)
    wanted=$(lines "$entries" | over_lists '
        $1 == "set_env.sh" && $5 == "-" { $4 = digest }
        type == "full" || index("," $6 ",", "," type ",")
    ' type="$type" digest="${digest%% *}")
    case $wanted in *"${digest%% *}"*) ;; *) set_env='' ;; esac # The manifest has its own.
    install_text=$(install_info)
    digest=$(lines "$install_text" | sha256sum)
    wanted=$wanted$(printf '\n%s\tf\t%s\t%s\t-' \
        "$records/installed.tsv" 440 - "$records/ascend_install.info" 640 "${digest%% *}")
}

# Prints rows for what Python compiled from the installed version's modules.
bytecode() {
    {
        section old "$old" && echo list=found
        find python/site-packages -name '*[[:cntrl:]]*' -prune -o -user "$uid" -type f \
            -path '*/__pycache__/*.pyc' -print 2>/dev/null | sed "s/\$/${TAB}f/"
    } | over_lists '
        list == "old" { installed[$1]; next }
        { source = parent(parent($1)) substr($1, length(parent($1)) + 1) }
        sub("[.][^./]*([.]opt-.)?[.]pyc$", ".py", source) && source in installed {
            print parent($1), "d", "-", "-", "-"
            print $0, "-", "-", "-"
        }
    '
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
    [ -z "$lack" ] || fail "no space for $root: $lack" "free some space, or choose another --install-path"
}

# Sets $plan, as plan.awk prints it, and $journal. Fails if something is in the way.
make_plan() {
    database_text=$(new_database "$wanted") || exit
    uninstall_all_text=$(new_uninstall_all) || exit
    common=$(printf '%s\t%s\t%s\n' $DATABASE "${database_text:+f}" 640 \
        $UNINSTALL_ALL "${uninstall_all_text:+f}" 500)
    [ -z "$database_text" ] || wanted=$wanted$(printf '\nvar\td\t750\t-\t-')
    case $old in *"${TAB}EngineeringCommon"*) old=$old$NEWLINE$(common_block) ;; esac
    case $old in *"${NEWLINE}python/site-packages/"*) old=$old$NEWLINE$(bytecode) ;; esac
    omitted='' found=''
    if [ -n "$old" ] && [ "$action" != uninstall ] && [ "$allow_missing" = no ]; then
        omitted=$(values omitted "$info" | sed "s/\$/$TAB-/")
    fi
    if [ -d "$root" ]; then
        found=$(survey "$(paths "$old$NEWLINE$wanted$NEWLINE$common" && printf '.\n..')")
    fi
    choose_saved_folder

    plan=$({
        section new "$info$NEWLINE$wanted" && section old "$old" && section common "$common"
        section omitted "$omitted" && section database "$database" && lines "$others" && lines "$found"
    } | over_lists "$planner" for_all=$for_all created="$created" self="${records##*/}" saved="$saved")
    plan=$(lines "$plan" | sort -u)
    refuse_any fault "cannot change $root" \
        "move these or uninstall their package, or choose another --install-path"
    refuse_any loss "this package was made without these files, so they would be removed from $root" \
        "use a complete package, or add --allow-missing to remove them"
    journal=$(tagged journal "$plan")
    is_sound "$(as_list "$journal")" || fail "the records in $root contradict each other" "restore them from a backup"
}

# refuse_any TAG MESSAGE REMEDY: fails if the plan has such lines, and shows the first few.
refuse_any() {
    found=$(tagged "$1" "$plan")
    [ -z "$found" ] || fail "$2:$NEWLINE$(lines "$found" | awk '
        NR <= 10 { print "  " $0 } END { if (NR > 10) print "  and " NR - 10 " more" }')" "$3"
}

show_plan() {
    lines "$journal" | over_lists '
        $2 == $3 && $2 != "f" || $1 ~ /^[.][.]?$/ { next }
        { print ($2 == "-" ? "add" : $3 == "-" ? "remove" : $2 $3 ~ /f/ ? "replace" : "chmod") " " $1 }
    '
    [ "$origin" != cann ] || say "This would take over CANN's own install of $name."
    say "Nothing was changed in $root, because of --dry-run."
}

# Completes $WORK/new.
prepare_files() {
    wait "$unpacking"
    mkdir -p "$new/var" "$new/$saved" "$WORK/made.$created"
    lines "$database_text" >"$new/$DATABASE"
    lines "$uninstall_all_text" >"$new/$UNINSTALL_ALL"
    [ -z "$set_env" ] || lines "$set_env" >"$new/set_env.sh"
    if [ "$action" != uninstall ]; then
        lines "$install_text" >"$new/$records/ascend_install.info"
        as_list "$(printf '%s=%s\n' name "$name" version "$version" type "$type" for_all $for_all \
            cpu_objects "$(setting cpu_objects "$info")" created "$created" &&
            tagged record "$plan")" >"$new/$records/installed.tsv"
    fi
    (cd "$new" && set_modes "$(tagged mode "$plan")")
    link_into "$new/$saved" "$(tagged save "$plan")"
}

report() {
    tagged warning "$plan" | warn_each
    if [ "$origin" = cann ]; then
        warn "took over CANN's own install of $name; what was replaced or removed is kept in $root/$saved"
    else
        report_saved "$(tagged save "$plan")"
    fi
    case $action in
    uninstall) say "Removed $name from $root" && return ;;
    upgrade) say "Upgraded $name to $version (--$type) in $root" ;;
    *) say "Installed $name $version (--$type) in $root" ;;
    esac
    if [ "$(setting cpu_objects "$info")" = yes ]; then
        say "Its kernels are CPU objects: they do not run on an NPU."
    fi
    [ "$(setting verified "$info")" != no ] || say "Its kernels were NOT verified."
    if [ -n "$(setting omitted "$info")" ]; then
        say "The files left out of this package are named in $records/package.info."
    fi
    if [ -n "$(setting hook "$info")" ]; then
        say "The product's own install scripts were not run; $records/package.info names them."
    fi
    case $home in *:*) warn "search paths cannot contain the colon in $home, so set_env.sh fails" ;; esac
    say "To use it: . '$quoted/set_env.sh'"
}
