/* What the launcher, such as mpirun or srun, tells a process through its environment before MPI
 * starts. A "launch" is the set of processes that one such command starts, and a "slot" is the rank
 * that the launcher announces for one of them. */
#ifndef TPROF_RECORD_LAUNCHER_H
#define TPROF_RECORD_LAUNCHER_H
#include <stdbool.h>
#include <stdint.h>

#define LAUNCHER_KEY_SIZE 12

struct launcher {
    char key[LAUNCHER_KEY_SIZE]; /* the same in all processes of a launch; random without one */
    bool is_known;               /* whether a launcher was recognised */
    bool awaits_rank;            /* the key is from --run-key, and only MPI can tell the slot */
    const char *name;            /* as in PROPERTY_LAUNCHER; NULL without one */
    uint32_t slot;               /* this process's slot; 0 without a launcher */
    uint32_t slots;              /* how many there are; 0 if the launcher does not say */
    char job_id[128];            /* of the batch job; empty outside one */
};

void launcher_read(struct launcher *launcher);

/* Ends `awaits_rank`. The key then depends on the size, as that of a known launcher does. */
void launcher_set_rank(struct launcher *launcher, uint32_t rank, uint32_t world_size);

/* Writes a key that no other run has. */
void launcher_random_key(char key[LAUNCHER_KEY_SIZE]);

#endif
