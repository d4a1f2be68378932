/* A process's OpenMP teams, worked out from its THREADS_MEMBER definitions. */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_TEAMS_H
#define TPROF_CONVERT_FAMILIES_THREADS_TEAMS_H
#include "common/base/intern.h"
#include "common/format/threads.h"
#include "tools/convert/process/conversion.h"

/* The instances of a series during which its members stay the same. */
struct membership {
    uint64_t first_instance;
    uint32_t series;
    uint32_t comm;
    uint32_t forker; /* the thread number of member 0 */
    /* The last instance that the forking thread has been seen to end, and when. */
    uint64_t ended_instance, ended_at;
};

/* All zeros is empty. */
struct teams {
    ARRAY(struct membership) memberships; /* by series and first instance */
    struct intern members;                /* of each communicator, as an array of thread numbers */
    uint32_t first_comm;
};

/* Takes communicator ids from the conversion, and adds the communicators to its digest. */
void teams_build(struct teams *teams, struct conversion *conversion);

/* NULL if the spool does not say who took part. */
struct membership *teams_find(const struct teams *teams, const struct threads_share *share);

void teams_free(struct teams *teams);

#endif
