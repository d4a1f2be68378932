/* The real runs that several tests share. Each function records its run unless that has been done,
 * and returns the result's folder. */
import { existsSync } from "node:fs";
import { failure, shell } from "./support.js";

const KILLED = 137;
const CRASHED = 139;

function buildMixed() {
    if (!existsSync("mixed"))
        shell(`tracecc -O1 -g -fopenmp "$SRC/test/web/programs/mixed.c" -o mixed`);
}

/** The tutorial's MPI program. */
export function exampleResult() {
    if (!existsSync("example")) {
        shell(`tracecc -O2 -g "$SRC/examples/halo/halo.c" -o halo -lm
            TPROF_DIR=example mpirun -n 3 ./halo 20`);
    }
    return "example";
}

/** A run with OpenMP, I/O, the heap and samples, and without MPI. */
export function mixedResult() {
    buildMixed();
    if (!existsSync("results/mixed"))
        shell(`OMP_WAIT_POLICY=passive tracerun -o results/mixed -c samples,memory ./mixed`);
    return "results/mixed";
}

/** A run that was killed in give_up. */
export function deadResult() {
    buildMixed();
    if (!existsSync("dead")) failure("tracerun -o dead ./mixed die", KILLED);
    return "dead";
}

/** A run whose recording stops early, because strace makes its writes fail as a quota would. */
export function stoppedResult() {
    if (!existsSync("stopped")) {
        shell(`tracecc -O1 -g -D_GNU_SOURCE -pthread -I"$SRC" "$SRC/test/record/programs/life.c" -o life
            TPROF_THROTTLE=off TPROF_DIR=stopped strace -o /dev/null \\
                -e inject=pwrite64:error=EDQUOT:when=4+ ./life floods 1000000`);
    }
    return "stopped";
}

/** A run of two ranks, in which one is killed while the other waits in a barrier. */
export function killedResult() {
    if (!existsSync("killed")) {
        shell(`tracecc -O1 -g -pthread "$SRC/test/hang/programs/scenes.c" -o scenes`);
        const crash = "OMPI_MCA_odls_base_sigkill_timeout=0 mpirun -n 2 ./scenes crashes";
        failure(`TPROF_DIR=killed ${crash}`, CRASHED);
    }
    return "killed";
}

/** An unchanged C++ program on two ranks, with long names, and lines in several files. */
export function sampledResult() {
    if (!existsSync("sampled")) {
        shell(`mpicxx -O1 -g "$SRC"/test/web/programs/solver/*.cc -o solver
            mpirun -n 2 tracerun -o sampled -c memory ./solver`);
    }
    return "sampled";
}

/** The tutorial's program as EZTrace records it. */
export function foreignResult() {
    if (!existsSync("foreign_trace")) {
        shell(`mpicc -O2 "$SRC/examples/halo/halo.c" -o foreign -lm
            mpirun -n 2 eztrace -t openmpi ./foreign 5`);
    }
    return "foreign_trace";
}

/** A run of two ranks that has far more events than room for them. */
export function summedResult() {
    if (!existsSync("results/summed")) {
        shell(`tracecc -O1 -g "$SRC/test/web/programs/steady.c" -o steady
            TPROF_THROTTLE=off TPROF_DETAIL=500K TPROF_DIR=results/summed mpirun -n 2 ./steady`);
    }
    return "results/summed";
}

/** A run with OpenCL kernels. */
export function deviceResult() {
    if (!existsSync("device")) {
        shell(`cc "$SRC/test/gpu/programs/timed.c" -o timed -lOpenCL
            POCL_CACHE_DIR=$PWD/pocl tracerun -o device -c gpu ./timed`);
    }
    return "device";
}
