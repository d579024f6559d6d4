#!/usr/bin/env bash
# Runs shards as a Slurm job array and merges them into ./report. The nodes must share this folder.
# Usage: slurm.sh SHARDS test|matrix|sweep ARGUMENT…
# sbatch takes its other settings from the environment, such as SBATCH_PARTITION.
set -euo pipefail
count=$1
shift
shards=$(mktemp -d shards.XXXXXX)

# A shard with failures exits 1, and one that broke leaves a gap that `merge` refuses.
sbatch --wait --array="1-$count" --job-name=gpufault --output="$shards/%a.log" \
    /dev/stdin "$shards" "$@" <<'END' || true
#!/bin/sh
shards=$1 command=$2
shift 2
exec gpufault "$command" --jobs "$SLURM_CPUS_ON_NODE" --report "$shards/$SLURM_ARRAY_TASK_ID" \
    --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$@"
END

echo "Each shard's log is in $shards"
gpufault merge --report report "$shards"/*/
