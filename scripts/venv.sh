# shellcheck shell=sh
# Sourced by the other scripts, which set $root to the checkout.

# ensure_venv [EXTRA]: make $root/.venv hold the project, with one of its extras if named.
ensure_venv() {
    venv=${root:?}/.venv
    stamp=$venv/installed-${1:-base}
    # An editable install points at the checkout, so a moved checkout needs a new one too.
    wanted=$(echo "$root" | cat - "$root/pyproject.toml" | cksum)
    if [ -f "$stamp" ] && [ "$(cat "$stamp")" = "$wanted" ]; then
        return
    fi

    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        echo "error: $python is missing or older than 3.11" >&2
        echo "  help: install Python 3.11 or later, or name one in PYTHON" >&2
        exit 1
    fi
    echo "Installing Python packages into $venv" >&2
    "$python" -m venv "$venv" >&2
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --editable "$root${1:+[$1]}" >&2
    # As pip does for other packages, even where Python is told to write no bytecode.
    "$venv/bin/python" -m compileall -q "$root/toolchain/hccl_build" >&2
    echo "$wanted" | tee "$venv/installed-base" >"$stamp"
}
