/* Checks the causes whose sampled waits were cut by the start of a window, against the whole view.
 *
 * A cause keeps its path if the late thread has an excess there over the waiting one. Otherwise it
 * gets the path whose excess is nearest to its waiting. No excess explains two causes, and ranks
 * that take turns have none, so a cause may also stay as it is. */
#ifndef TPROF_DIAGNOSIS_WAITS_CUT_CAUSES_H
#define TPROF_DIAGNOSIS_WAITS_CUT_CAUSES_H
#include "tools/tprof/diagnosis/waits/parties.h"

struct path_excess {
    uint32_t path;
    double ticks;
};

typedef ARRAY(struct path_excess) path_excesses;

/* Adds the paths that may be blamed for a cause, if any, with their excesses in the whole view. */
typedef void excess_lister(const void *context, uint32_t cause, path_excesses *list);

struct verdict {
    uint32_t path; /* or NONE */
    double share;  /* of the waiting that it explains */
};

/* `parties` and `verdicts` have one entry for each cause. */
void check_cut_causes(const struct waits *waits, const struct parties *parties,
                      excess_lister *list_excesses, const void *context, struct verdict *verdicts);

#endif
