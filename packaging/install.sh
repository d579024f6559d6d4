#!/usr/bin/env bash
# Copies files under a prefix, or removes them and gpufault's own folders once they are empty.
# Usage: DESTINATION=DIR install.sh install|uninstall SOURCE=PATH…
set -euo pipefail
: "${DESTINATION:?PREFIX is empty}"
action=$1
shift
umask 022

for pair; do
    source=${pair%%=*} path=${pair#*=}
    target=$DESTINATION/$path
    if [[ $action == uninstall ]]; then
        rm -f -- "$target"
        while path=${path%/*} && [[ $path == lib/gpufault* || $path == include/devcap ]]; do
            rmdir -- "$DESTINATION/$path" 2>/dev/null || break
        done
    elif [[ -L $source ]]; then
        mkdir -p -- "${target%/*}"
        ln -sfn -- "$(readlink "$source")" "$target"
    elif [[ -x $source ]]; then
        install -D -m 755 -- "$source" "$target"
    else
        install -D -m 644 -- "$source" "$target"
    fi
done
