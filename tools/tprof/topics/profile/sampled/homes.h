/* Where the recorded calls stand in the one tree. Events know only a call's recorded callers and
 * its site. The samples that fell into it show the frames that led there, and each such way is a
 * "home". A call that no sample met has the home in which it was first made. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_HOMES_H
#define TPROF_TOPICS_PROFILE_SAMPLED_HOMES_H
#include "tools/tprof/topics/profile/sampled/placement.h"

struct home {
    struct placed_call call;
    double seconds; /* of its samples; 0 if only a first call or another view shows it */
};

/* All zeros is empty. */
struct homes {
    struct intern keys;
    ARRAY(struct home) all;
    struct map first; /* by recorded path and site, the index of its best home */
    struct map best;  /* the same for any site */
};

/* Notes the homes of all open calls of a placement. */
void homes_add(struct homes *homes, const struct placer *placer, struct placement placement,
               double seconds);

/* Call it after the last homes_add. */
void homes_sort(struct homes *homes, const struct trace *trace);

/* Returns a call's homes, the best first, and sets their number. It may be 0. */
const struct home *homes_of(const struct homes *homes, uint32_t recorded, uint32_t site,
                            size_t *count);

/* The likeliest path in the one tree, for any recorded path. */
uint32_t homes_guess(const struct homes *homes, const struct trace *trace, uint32_t recorded,
                     uint32_t site);

void homes_free(struct homes *homes);

#endif
