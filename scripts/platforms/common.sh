#!/usr/bin/env bash
# What the parts of scripts/check-platforms share. A part sources this file and calls `check`; it
# then ends with status 1 if any check failed. It starts in $WORK, an empty folder outside the
# checkout $ROOT, which is removed unless something failed. Environments and builds are kept for
# the next run in $PLATFORMS, which is build/platforms or $TPROF_PLATFORMS_DIR.
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
    OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo
unset TPROF_DIR TPROF_CC

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
PLATFORMS=$(realpath -m "${TPROF_PLATFORMS_DIR:-$ROOT/build/platforms}")
WORK=$(mktemp -d "${TMPDIR:-/tmp}/tprof-platforms-XXXXXX")
mkdir -p "$PLATFORMS"
cd "$WORK"
checks=0 failed_checks=0 exit_commands=()

# at_exit FUNCTION: calls the function when the part ends. A part must not set an EXIT trap itself.
at_exit() {
    exit_commands=("$1" "${exit_commands[@]}")
}

end_part() {
    local status=$? command
    for command in "${exit_commands[@]}"; do
        "$command" || status=1
    done
    if ((status == 0 && checks > 0 && failed_checks == 0)); then
        rm -rf "$WORK"
        exit 0
    fi
    ((status == 0)) || echo "FAILED  ${0##*/} stopped with status $status"
    echo "The files of ${0##*/} are in $WORK" >&2
    exit 1
}
trap end_part EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# check TITLE COMMAND...: runs the command in a subshell and an empty folder, and prints "ok" or
# "FAILED" with the title, which should name the version that is tried. The first command that
# fails within a function fails the check. Never call this after `if` or before `&&` or `||`,
# where bash would ignore such a failure.
check() {
    local title=$1 folder=$WORK/check-$((++checks)) status
    shift
    mkdir "$folder"
    set +e
    (
        set -e
        cd "$folder"
        "$@"
    ) </dev/null >"$folder.log" 2>&1
    status=$?
    set -e
    if ((status == 0)); then
        echo "ok      $title"
    else
        echo "FAILED  $title"
        tail -n 20 "$folder.log" | sed 's/^/        /' >&2
        failed_checks=$((failed_checks + 1))
    fi
}

# logged LOG COMMAND...: runs the command with its output in LOG, whose end it shows on a failure.
logged() {
    local log=$1
    shift
    "$@" >"$log" 2>&1 || fail "$(tail -n 30 "$log")"$'\n'"$1 failed; its output is in $log"
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# debian_packages PACKAGE...: installs those that are missing.
debian_packages() {
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    logged "$WORK/apt.log" as_root apt-get update
    logged "$WORK/apt.log" as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y --no-install-recommends "${missing[@]}"
}

# debian_version PACKAGE: prints the installed version, without Debian's epoch and revision.
debian_version() {
    dpkg-query -W -f '${source:Upstream-Version}\n' "$1"
}

# conda_env NAME PACKAGE...: makes an environment with these packages of conda-forge, unless it is
# there, and prints its prefix.
conda_env() {
    local prefix=$PLATFORMS/$1 action=create
    shift
    if [[ $(cat "$prefix.packages" 2>/dev/null) != "$*" || ! -d $prefix ]]; then
        command -v micromamba >/dev/null ||
            fail "micromamba is not on PATH. It is needed to install from conda-forge: $*"
        [[ ! -d $prefix/conda-meta ]] || action=install
        logged "$prefix.log" micromamba "$action" -y -p "$prefix" --override-channels \
            -c conda-forge "$@"
        echo "$*" >"$prefix.packages"
    fi
    echo "$prefix"
}

# conda_version NAME PACKAGE: prints the package's version in that environment.
conda_version() {
    jq -ers --arg name "$2" '.[] | select(.name == $name).version' \
        "$PLATFORMS/$1/conda-meta/$2"-*.json
}

# build_tprof NAME CONFIGURE_OPTION...: builds the checkout in $PLATFORMS/build-NAME, installs it
# and prints its prefix. A later call with the same options compiles only what has changed.
build_tprof() {
    local build=$PLATFORMS/build-$1 prefix=$PLATFORMS/tprof-$1
    shift
    [[ -x $ROOT/configure ]] || logged "$WORK/autoreconf.log" autoreconf --install "$ROOT"
    if [[ $(cat "$build/options" 2>/dev/null) != "$ROOT $*" ]]; then
        rm -rf "$build" "$prefix"
        mkdir "$build"
        logged "$build/configure.log" env -C "$build" "$ROOT/configure" --prefix="$prefix" "$@"
        echo "$ROOT $*" >"$build/options"
    fi
    logged "$build/make.log" make -C "$build" -j"$(nproc)" install
    echo "$prefix"
}

# expect_report REPORT RESULT CONDITION: the report's JSON must meet the condition, a jq filter.
expect_report() {
    tprof "$1" --format json "$2" >"$1.json" || fail "tprof $1 cannot read $2"
    jq -e "$3" "$1.json" >/dev/null || fail "$PWD/$1.json does not meet: $3"
}

# traced_halo FOLDER CONDITION COMMAND...: runs examples/halo on three ranks in a new folder. It
# must print what the plain run did and leave one complete result, whose summary meets CONDITION.
traced_halo() (
    local condition=$2 results
    mkdir "$1" && cd "$1" || exit
    shift 2
    timeout -k 5 300 "$@" "$HALO_STEPS" >output || fail "this failed: $*"
    grep -qxFf ../expected output || fail "the traced program printed: $(cat output)"
    results=(*/)
    [[ ${#results[@]} == 1 && -d ${results[0]} ]] || fail "not one result, but: ${results[*]}"
    expect_report info "${results[0]}" '.complete and [.ranks[].rank] == [0, 1, 2]'
    # In each step, two pairs of neighbours exchange a row of 600 doubles in both directions.
    expect_report mpi "${results[0]}" "([.matrix[].messages] | add) == 4 * $HALO_STEPS and
        ([.matrix[].bytes] | add) == 4 * $HALO_STEPS * 600 * 8"
    expect_report summary "${results[0]}" "$condition"
    tprof html -o report.html "${results[0]}" || fail "tprof html failed"
    grep -q '</html>' report.html || fail "$PWD/report.html is not a whole page"
)
HALO_STEPS=500

halo_both_ways() (
    local prefix=$1 mpicc
    read -ra mpicc <<<"$2"
    shift 2
    [[ -x $prefix/bin/tprof ]] || fail "tprof is not installed under $prefix"
    cd "$(mktemp -d "$PWD/job-XXXXXX")" || exit
    cp "$prefix/share/doc/tprof/examples/halo/halo.c" . || exit
    tracecc -O2 -g halo.c -o halo -lm || fail "tracecc failed"
    "${mpicc[@]}" -O2 -g halo.c -o halo-plain -lm || fail "${mpicc[*]} failed"
    timeout -k 5 300 "$@" -n 3 "$PWD/halo-plain" "$HALO_STEPS" | grep '^largest change' >expected ||
        fail "the program does not run even without tprof"
    traced_halo rebuilt "any(.functions[]; .name == \"relax\" and .calls == 3 * $HALO_STEPS)" \
        "$@" -n 3 "$PWD/halo" || exit
    traced_halo unchanged 'any(.sampled[]; .name == "relax" and .self_s > 0)' \
        "$@" -n 3 "$prefix/bin/tracerun" "$PWD/halo-plain"
)

# main_job PREFIX MPICC LAUNCHER...: the README's job, with the tprof installed under PREFIX.
# It builds examples/halo with tracecc and runs it, and runs a plain build under tracerun. MPICC may
# be several words. The launcher's command is given "-n 3" and the program.
main_job() {
    local -x PATH=$1/bin:$PATH TPROF_CC=$2
    halo_both_ways "$@"
}

debian_packages jq
