#!/usr/bin/env bash
# Adds the coverage of libdevcap's own tests to that of its scenarios, and holds both to their
# floors. Call it through `make coverage`. Usage: coverage.sh SCENARIOS.info
set -euo pipefail
cd "$(dirname "$0")/.."
scenarios=$1
status=0

# floor PERCENT LABEL FOLDER TRACEFILE
floor() {
    awk -F '[:,]' -v floor="$1" -v label="$2" -v folder="/$3/" '
        $1 == "SF" { wanted = index($0, folder) }
        $1 == "DA" && wanted { lines++; hit += $3 > 0 }
        END {
            percent = lines ? 100 * hit / lines : 0
            printf "%s: %.1f%% of %d lines (floor %d%%)\n", label, percent, lines, floor
            exit percent < floor
        }' "$4" || status=1
}

lcov -q --zerocounters --directory "$BUILD"
"$CACHE/venv/bin/python" -m pytest -n auto tests/devcap --ignore tests/devcap/test_scenarios.py
# lcov adds up only records with the same test name.
lcov -q --capture --test-name gpufault --directory "$BUILD/obj/src" --output-file "$BUILD/tests.info"
lcov -q -a "$scenarios" -a "$BUILD/tests.info" --output-file "$BUILD/all.info"
genhtml -q --output-directory "$BUILD/html" "$BUILD/all.info"

floor 90 "src/capability, scenarios alone" src/capability "$scenarios"
floor 90 "src/dispatch, scenarios alone" src/dispatch "$scenarios"
floor 95 "src, scenarios and tests" src "$BUILD/all.info"
echo "Report: $BUILD/html/index.html"
exit "$status"
