#!/usr/bin/env bash
# What the benchmarks share. Each is bench/NAME/run, which sources this file and prints its rows.
# It starts in an empty folder, with tprof's commands on PATH and $HERE as its own source folder.
set -euo pipefail
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
HERE=$(cd "$(dirname "$0")" && pwd)
BUILD=${BUILD:-$HERE/../../build}
PATH=$(dirname "$(find "$BUILD/test/stage" -name tracerun -type f -perm -u+x)"):$PATH
ROUNDS=${ROUNDS:-5}
WORK=$(mktemp -d "$BUILD/bench-XXXXXX")
trap 'rm -rf "$WORK"' EXIT
cd "$WORK"

# seconds COMMAND...: prints the command's wall time.
seconds() {
    local start=$EPOCHREALTIME
    "$@" >command.log 2>&1 || { cat command.log >&2; return 1; }
    awk -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN { print end - start }'
}

# peak_mib COMMAND...: prints the command's largest resident size.
peak_mib() {
    /usr/bin/time -f %M -o peak.log "$@" >command.log 2>&1
    awk '{ print $1 / 1024 }' peak.log
}

# compare FUNCTION...: runs the functions, which each print a number, in turn, ROUNDS times, and
# prints the median of each. Results are deleted between runs.
compare() {
    local round measure
    for ((round = 0; round < ROUNDS; round++)); do
        for measure; do
            "$measure" >>"$measure.samples"
            rm -rf tprof-*
        done
    done
    for measure; do
        sort -g "$measure.samples" | awk '{ all[NR] = $1 } END { printf "%s ", all[int((NR + 1) / 2)] }'
        rm "$measure.samples"
    done
    echo
}

# row WHAT OURS THEIRS UNIT [LIMIT]: prints OURS as a ratio to THEIRS, and whether it is in LIMIT.
row() {
    awk -v what="$1" -v ours="$2" -v theirs="$3" -v unit="$4" -v limit="${5:-}" 'BEGIN {
        ratio = ours / theirs
        verdict = limit == "" ? "" : sprintf("at most %-5s %s", limit, ratio <= limit ? "ok" : "MISSED")
        printf "%-56s %9.4g / %-9.4g %-4s = %6.3f  %s\n", what, ours, theirs, unit, ratio, verdict
    }'
}
