#!/usr/bin/env bash
# Runs shards with GNU parallel and merges them into ./report.
# Usage: parallel.sh SHARDS test|matrix|sweep ARGUMENT…
# For machines that share this folder: PARALLEL='--sshloginfile hosts --workdir .' parallel.sh …
set -euo pipefail
count=$1 command=$2
shift 2
shards=$(mktemp -d shards.XXXXXX)
trap 'rm -rf "$shards"' EXIT

# A shard with failures exits 1, and one that broke leaves a gap that `merge` refuses.
for ((shard = 1; shard <= count; shard++)); do
    printf '%q ' gpufault "$command" --shard "$shard/$count" --report "$shards/$shard" "$@"
    echo
done | parallel >/dev/null || true

gpufault merge --report report "$shards"/*
