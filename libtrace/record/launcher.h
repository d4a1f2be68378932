/* What the launcher tells a process about its run before MPI does. */
#ifndef TPROF_RECORD_LAUNCHER_H
#define TPROF_RECORD_LAUNCHER_H
#include <stdbool.h>
#include <stdint.h>

struct launcher {
    char key[12];   /* the same in all processes of the launch; random without a launcher */
    bool is_known;  /* whether there is a launcher */
    uint32_t slot;  /* the rank that it announced, else 0 */
    uint32_t slots; /* how many it started; 0 if it does not say */
};

void launcher_read(struct launcher *launcher);

/* Writes a key that no other run has. */
void launcher_random_key(char key[12]);

#endif
