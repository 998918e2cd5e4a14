#!/bin/sh
# Removes the installed package that this script is part of.
exec sh "$(dirname -- "$(readlink -f -- "$0")")/install.sh" --uninstall "$@"
