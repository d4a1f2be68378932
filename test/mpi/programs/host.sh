#!/usr/bin/env bash
# host.sh NAME UPTIME WALL COMMAND...: runs a command as if on the host NAME, whose monotonic clock
# is UPTIME seconds ahead, and whose clocks are set off as WALL says to faketime.
set -eu
if [[ $1 != --inside ]]; then
    ((EUID == 0)) || as_root=(--map-root-user)
    exec unshare "${as_root[@]}" --uts --time --fork --monotonic "$2" bash "$0" --inside "$@"
fi
hostname "$2"
export TPROF_CLOCK=monotonic
exec faketime -f "$4" "${@:5}"
