#!/usr/bin/env bash
# Runs the linters on the given files, or on every file. Call it through `make lint [FILES=…]`,
# after a build, which generates some of the headers.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
tools=$CACHE/venv/bin
status=0
if (($#)); then files=("$@"); else mapfile -t files < <(git ls-files); fi

# check PATTERN COMMAND…: runs COMMAND on the files that match.
check() {
    local pattern=$1
    shift
    printf '%s\n' "${files[@]}" | { grep -E "$pattern" || true; } | xargs -r -d '\n' "$@" || status=1
}

read -ra packages < <(pkg-config --cflags glib-2.0 libffi | sed 's/-I/-isystem/g')
flags=(-std=gnu11 -D_GNU_SOURCE '-DGPUFAULT_VERSION="0"' -I. -Isrc -Isrc/include "-I$BUILD/gen"
    -isystem "$CUDA_INCLUDE" -D__HIP_PLATFORM_AMD__ "${packages[@]}")

check '\.(c|h|cu|cpp)$' clang-format --dry-run -Werror
check '\.c$' -P "$(nproc)" -I{} clang-tidy --quiet {} -- -fno-caret-diagnostics "${flags[@]}"
check '\.py$' "$tools/ruff" check -q
check '\.py$' "$tools/ruff" format -q --check
check '^(harness|scripts|packaging)/.*\.py$' "$tools/mypy" --strict --no-error-summary
check '\.(sh|bash)$|^\.ci/run$' shellcheck
exit "$status"
