#!/usr/bin/env bash
# Makes $CACHE/envs/NAME from each NAME.txt of pinned requirements, unless it is up to date.
# uv links files from its cache, so a package that several environments share is stored once.
# Usage: CACHE=DIR make-env.sh NAME.txt...
set -euo pipefail
: "${CACHE:?the folder for downloads}"
export UV_CACHE_DIR=$CACHE/uv UV_HTTP_TIMEOUT=300

for requirements; do
    env=$CACHE/envs/$(basename "$requirements" .txt)
    cmp -s "$requirements" "$env/requirements.txt" && continue
    echo "Installing $requirements into $env"
    "$CACHE/venv/bin/uv" venv -q --clear --python "$CACHE/venv/bin/python" "$env"
    # As pip does. Under PYTHONDONTWRITEBYTECODE, each `import torch` would compile it again.
    "$CACHE/venv/bin/uv" pip install -q --no-deps --compile-bytecode --python "$env/bin/python" \
        -r "$requirements"
    cp "$requirements" "$env/requirements.txt"
done
