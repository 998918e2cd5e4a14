# Decides what a command changes, and touches nothing.
#
# Sections, and the fields after each row's path:
#   new, old   this package as it is to be, and as recorded: kind, mode, content, block
#   other      the same, once for each other package
#   common     the files that all packages edit: "f" or nothing (to be removed), and a first mode
#   omitted    what the new package lacks only because nothing supplied it; may hold "*"
#   database   a block in place of the path, then its owners
#   disk       kind and mode
#   content    digest or link target
# Variables: for_all, created, self (its name in the database) and saved (an unused folder name).
# Each line printed starts with a tag: journal, record, mode (for a file in $WORK/new), save,
# warning, fault or loss (an omitted file that would go).

list == "new" && !($1 in new) { new[$1] = $2; mode[$1] = $3; content[$1] = $4; block[$1] = $5 }
list == "old" && !($1 in old) { old[$1] = $2; if (!($1 in block)) block[$1] = $5 }
list == "old" && $4 == "-" { no_digest[$1] = 1 }
list == "new" || list == "old" { paths[$1] }
list == "omitted" { omitted[$1] }
list == "omitted" && /[*]/ {
    gsub("[^*/A-Za-z0-9]", ".", $1)
    gsub("[*]", "[^/]*", $1)
    omitted_patterns["^" $1 "$"]
}
list == "common" { common[$1] = $2 == "" ? "-" : $2; mode[$1] = $3 }
list == "other" {
    owner[$1] = setting["other", "name"]
    owner_block[$1] = $5
    listed[owner[$1]]
    shared = 1
    if ($4 != "-") { theirs[$1] = 1; theirs[$1, $4] = 1 }
    if (setting["other", "cpu_objects"] != "yes") on_device[$1] = 1
    if (setting["other", "origin"] != "") foreign[$1] = 1
}
# A set_env.sh from no block is our generic one, which gives way to a product's own.
list == "old" && $1 == "set_env.sh" { had_own_env = $5 != "-" }
list == "other" && $1 == "set_env.sh" { if ($5 == "-") generic_env_mode = $3; else others_own_env = 1 }
list == "old" || list == "other" {
    if ($2 == "d") made[$1] = 1
    if ($4 != "-") known[$1, $4] = 1
}
list == "database" { block_owners[$1] = $2 }
list == "disk" { disk[$1] = $2; disk_mode[$1] = $3 }
list == "content" { disk_content[$1] = $2 }

END {
    takeover = setting["old", "origin"] == "cann"
    for (path in paths) add_unlisted_owner(path)
    for (path in paths) {
        if (new[path] == "d") place_directory(path)
        else if (new[path] != "") place_file(path)
        else drop(path)
    }
    for (path in common) place_common(path)
    if (created >= 1) place_top(".")
    if (created >= 2) place_top("..")
}

# Other users get the group's permissions, less writing.
function widened(mode,    group) {
    if (for_all != "yes") return mode
    group = substr(mode, length(mode) - 1, 1) + 0
    return substr(mode, 1, length(mode) - 1) (group % 4 >= 2 ? group - 2 : group)
}

function before(path) { return disk[path] == "" ? "-" : disk[path] == "d" ? disk_mode[path] : "f" }

function change(path, after) { print "journal", path, before(path), after }

function is_file(path) { return disk[path] == "f" || disk[path] == "l" }

function refuse(path, reason) { print "fault", path " " reason }

# A package whose list is not there still keeps the blocks that the database gives it.
function add_unlisted_owner(path,    names, n) {
    for (n = split(block_owners[block[path]], names, ","); n && owner[path] == ""; n--) {
        if (names[n] == self || names[n] in listed) continue
        owner[path] = names[n]
        owner_block[path] = block[path]
        on_device[path] = names[n] !~ /-cpu$/
    }
}

function place_directory(path,    kind, after) {
    kind = "d"
    after = widened(mode[path])
    if (disk[path] == "d") {
        if (disk_mode[path] !~ /[1357]..$/) refuse(path, "cannot be entered")
        if (owner[path] != "" && made[path]) after = widened(disk_mode[path])
        if (!made[path]) { kind = "p"; after = disk_mode[path] }
    } else if (disk[path] != "") {
        if (owner[path] != "" || !is_file(path) || old[path] !~ /[fl]/) refuse(path, "is not a directory")
        else save_if_edited(path)
    }
    change(path, after)
    print "record", path, kind, after, "-", block[path]
}

function place_file(path,    same, after) {
    same = disk[path] == new[path] && disk_content[path] == content[path]
    after = widened(mode[path])
    if (disk[path] == "") {
    } else if (path == "set_env.sh" && keeps_env(path)) {
        return
    } else if (owner[path] != "") {
        if (!is_file(path)) refuse(path, "is in the way")
        else if (!same && !is_agreed(path)) check_sharing(path)
        if (disk[path] == "f" && new[path] == "f") after = widened(disk_mode[path])
    } else if (same && new[path] == "l" && old[path] == "") {
        return
    } else if (takeover && is_file(path) && is_unlisted_by_cann(path)) {
    } else if (disk[path] == "d" ? old[path] != "d" : !is_file(path) || old[path] !~ /[fl]/) {
        refuse(path, "is in the way, and does not belong to any package")
    }
    if (is_file(path) && (!same || takeover)) save_if_edited(path)
    change(path, "f")
    if (new[path] == "f") print "mode", path, after
    print "record", path, new[path], new[path] == "f" ? after : "-", content[path], block[path]
}

function keeps_env(path) {
    if (owner[path] == "" && old[path] == "") {
        print "warning", path " is not ours, and stays as it is"
        return 1
    }
    if (block[path] != "-") return 0
    if (others_own_env || takeover && had_own_env) {
        # Recorded, so that the generic one returns when the other package goes.
        if (others_own_env && !foreign[path]) print "record", path, "f", widened(mode[path]), content[path], "-"
        return 1
    }
    if (had_own_env) check_loss(path)
    return 0
}

# What CANN's installer adds beside its list: wheels, what pip makes of them, and its records.
function is_unlisted_by_cann(path) {
    return path ~ "^python/site-packages/|[.]whl$" || index(path, "share/info/" self "/") == 1
}

# Whether the other owners have this content too. CANN's may record none; then ours must be as it was.
function is_agreed(path) { return theirs[path] ? theirs[path, content[path]] : known[path, content[path]] }

# Two packages may differ in a file only if it comes from a block that both list.
function check_sharing(path) {
    if (path == "set_env.sh" && !others_own_env) return
    if (on_device[path] + 0 == (setting["new", "cpu_objects"] == "yes"))
        refuse(path, "belongs to " owner[path] ", and CPU and device packages cannot share files")
    else if (owner_block[path] != block[path])
        refuse(path, "belongs to " owner[path])
    else
        print "warning", path " is shared with " owner[path] ", whose version is replaced"
}

function drop(path) {
    if (disk[path] == "d") {
        if (disk_mode[path] !~ /[1357]..$/) refuse(path, "cannot be entered")
        change(path, old[path] == "d" && owner[path] == "" ? "-" : disk_mode[path])
    } else if (old[path] ~ /[dp]/) {
        if (disk[path] != "") print "warning", path " is no longer a directory, and stays as it is"
    } else if (is_file(path) && owner[path] == "") {
        check_loss(path)
        save_if_edited(path)
        change(path, "-")
    } else if (path == "set_env.sh" && !others_own_env) {
        if (!is_file(path) || !had_own_env || generic_env_mode == "") return
        save_if_edited(path)
        change(path, "f")
        print "mode", path, generic_env_mode
    } else if (theirs[path] && known[path, disk_content[path]] && !theirs[path, disk_content[path]]) {
        print "warning", path " stays for " owner[path] ", whose --upgrade restores its own version"
    }
}

function check_loss(path,    part, pattern) {
    for (part = path; part != ""; part = parent(part)) {
        if (part in omitted) print "loss", path
        for (pattern in omitted_patterns) if (part ~ pattern) print "loss", path
    }
}

# CANN records no digests, so any of its files may be edited. Those of ours that have none are
# written by programs.
function save_if_edited(path,    folder) {
    if (!takeover && (known[path, disk_content[path]] || no_digest[path])) return
    print "save", path
    print "journal", saved "/" path, "-", "f"
    for (folder = parent(saved "/" path); folder != ""; folder = parent(folder))
        print "journal", folder, "-", 750
}

function place_common(path) {
    if (disk[path] != "" && disk[path] != "f") refuse(path, "is not a plain file")
    if (takeover && disk[path] == "f") save_if_edited(path)
    if (disk[path] != "" || common[path] == "f") change(path, common[path])
    if (common[path] == "f") print "mode", path, widened(disk[path] == "" ? mode[path] : disk_mode[path])
}

# P/cann and P get their mode from the first package, and are only ever opened further.
function place_top(path) {
    change(path, widened(shared || setting["old", "name"] != "" ? disk_mode[path] : 750))
}
