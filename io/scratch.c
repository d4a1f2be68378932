#include "io/scratch.h"

#include "common/base/sys.h"

#include <stdatomic.h>
#include <stdint.h>
#include <sys/mman.h>

/* A buffer takes memory only once it has been used. */
static char buffers[64][SCRATCH_SIZE];
static _Atomic uint64_t taken; /* a bit for each buffer */

static char *map_buffer(void)
{
    long buffer = sys_map(-1, SCRATCH_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS);

    return buffer >= 0 ? (char *)buffer : NULL;
}

char *scratch_take(void)
{
    for (uint64_t seen = taken; seen != UINT64_MAX;) {
        int index = __builtin_ctzll(~seen);

        if (atomic_compare_exchange_weak(&taken, &seen, seen | UINT64_C(1) << index))
            return buffers[index];
    }
    return map_buffer();
}

void scratch_return(char *buffer)
{
    uintptr_t offset = (uintptr_t)buffer - (uintptr_t)buffers;

    if (offset < sizeof buffers)
        taken &= ~(UINT64_C(1) << offset / SCRATCH_SIZE);
    else if (buffer != NULL)
        SYS(munmap, buffer, SCRATCH_SIZE);
}
