#!/usr/bin/env bash
# The step of action.yml: builds gpufault once for the job, puts it on PATH and runs scenarios.
set -euo pipefail
folder=$RUNNER_TEMP/gpufault

if [[ ! -x $folder/bin/gpufault ]]; then
    echo "::group::Build gpufault"
    # The level `demo` adds lcov, which reports with coverage need.
    make -C "$GITHUB_ACTION_PATH" deps DEPS=demo
    make -C "$GITHUB_ACTION_PATH" -j"$(nproc)" install-gpufault BUILD="$folder/build" \
        PREFIX="$folder" DESTDIR=
    echo "$folder/bin" >>"$GITHUB_PATH"
    echo "::endgroup::"
fi

mapfile -t scenarios < <(sed 's/^[[:space:]]*//; s/[[:space:]]*$//; /^$/d' <<<"$INPUT_SCENARIOS")
((${#scenarios[@]})) || exit 0
exec "$folder/bin/gpufault" test ${INPUT_REPORT:+"--report=$INPUT_REPORT"} \
    ${INPUT_BASELINE:+"--baseline=$INPUT_BASELINE"} \
    ${INPUT_SHARD:+"--shard=$INPUT_SHARD"} ${INPUT_COVERAGE:+"--coverage=$INPUT_COVERAGE"} \
    ${INPUT_COVERAGE_PYTHON:+"--coverage-python=$INPUT_COVERAGE_PYTHON"} \
    ${INPUT_FAIL_UNDER:+"--fail-under=$INPUT_FAIL_UNDER"} \
    ${INPUT_PYTHON:+"--python=$INPUT_PYTHON"} -- "${scenarios[@]}"
