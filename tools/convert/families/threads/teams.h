/* Works out which threads made up each of a process's OpenMP teams. OTF2 wants a communicator for
 * each team.
 *
 * The parallel regions that one thread forks, at one depth and with one size, form a
 * series, and each is an instance of it. The spool has a THREADS_MEMBER definition only where a
 * team differs from the instance before (common/format/threads.h). */
#ifndef TPROF_CONVERT_FAMILIES_THREADS_TEAMS_H
#define TPROF_CONVERT_FAMILIES_THREADS_TEAMS_H
#include "common/base/intern.h"
#include "common/format/threads.h"
#include "tools/convert/process/conversion.h"

/* The consecutive instances of a series that have the same members. */
struct membership {
    uint64_t first_instance;
    uint32_t series;
    uint32_t comm;
    uint32_t series_comm; /* that of the series' first membership */
    uint32_t forker;      /* the thread number of member 0 */
    /* The last instance that the forking thread has been seen to end, and when. */
    uint64_t ended_instance, ended_at;
    struct threads_end left_idle; /* its THREADS_LEFT_IDLE, or zeros */
};

/* All zeros is empty. */
struct teams {
    ARRAY(struct membership) memberships; /* sorted by series and first instance */
    struct intern members;                /* for each communicator, an array of thread numbers */
    uint32_t first_comm;                  /* the id of the first of them */
};

/* Takes communicator ids from the conversion, and adds the communicators to its digest. */
void teams_build(struct teams *teams, struct conversion *conversion);

/* Returns NULL if the spool does not say which threads took part. */
struct membership *teams_find(const struct teams *teams, const struct threads_share *share);

void teams_free(struct teams *teams);

#endif
