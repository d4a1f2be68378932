/* Builds and runs the scenes of programs/, as users start programs: each rank bound to a core, and
 * spinning while it waits. */
#ifndef TEST_ADVICE_RUN_SCENES_H
#define TEST_ADVICE_RUN_SCENES_H
#include "test/support/result.h"

/* The commands that start a scene. The first two record into ./result. */
#define BUILT "env TPROF_DIR=result ./built"
#define UNCHANGED "tracerun -o result ./plain"
#define UNTRACED "./plain"

void build_scenes(void);

/* Returns the seconds that the scene took by its own clock. `before` is shell code that runs first,
 * and `launch` has the options of mpirun. */
double play(const char *before, const char *launch, const char *command, const char *scene);

/* Returns the snapshot of a scene whose ranks have their cores to themselves. Contention bars other
 * advice, so a run in which the machine has caused some is repeated. */
const json_t *play_undisturbed(int ranks, const char *command, const char *scene);

/* The options that give two ranks a core each, or one rank two. */
const char *launch_of(int ranks);

/* Shell code that keeps both cores busy until the end of the command. */
#define TWO_BUSY_PROCESSES "for cpu in ${cpus/,/ }; do taskset -c $cpu sha256sum /dev/zero & done"

#endif
