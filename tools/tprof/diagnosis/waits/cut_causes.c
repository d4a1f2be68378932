#include "tools/tprof/diagnosis/waits/cut_causes.h"

#include "tools/tprof/diagnosis/waits/excesses.h"

#include <math.h>

/* A cause whose path the whole view does not confirm. */
struct doubt {
    uint32_t cause;
    path_excesses list;
    double fit; /* of its best path, from 0 to 1 */
};

static bool confirms(path_excesses list, uint32_t path, struct parties parties)
{
    EACH (excess, list)
        if (excess->path == path)
            return excess->ticks > EXPLAINS * (double)parties.waited;
    return false;
}

/* Returns the path that fits best, and sets the doubt's fit. `used` is what other causes have taken
 * of each thread's excesses. */
static struct verdict best_fit(struct doubt *doubt, struct parties parties,
                               const struct excesses *used)
{
    struct verdict best = {NONE, 0};
    double waited = (double)parties.waited;

    doubt->fit = 0;
    EACH (excess, doubt->list) {
        uint32_t index = map_get(&used->index, map_key(parties.late, excess->path));
        double left = excess->ticks - (index != NONE ? used->all.items[index].ticks : 0);
        double fit = fmin(left, waited) / fmax(left, waited);

        if (left > EXPLAINS * waited && fit > doubt->fit) {
            doubt->fit = fit;
            best = (struct verdict){excess->path, fmin(left / waited, 1)};
        }
    }
    return best;
}

static void use(struct excesses *used, struct parties parties, struct verdict verdict)
{
    add_excess(used, map_key(parties.late, verdict.path), (double)parties.waited);
}

static int by_fit(const void *left, const void *right)
{
    const struct doubt *a = left, *b = right;

    return COMPARE(b->fit, a->fit) ?: COMPARE(a->cause, b->cause);
}

void check_cut_causes(const struct waits *waits, const struct parties *parties,
                      excess_lister *list_excesses, const void *context, struct verdict *verdicts)
{
    ARRAY(struct doubt) doubts = {0};
    struct excesses used = {0};

    ARRAY_RESERVE(doubts, 1);
    for (uint32_t i = 0; i < waits->causes.count; i++) {
        path_excesses list = {0};

        if (waits->causes.items[i].is_cut && parties[i].is_major)
            list_excesses(context, i, &list);
        if (list.count > 0 && !confirms(list, verdicts[i].path, parties[i])) {
            *ARRAY_ADD(doubts) = (struct doubt){i, list, 0};
            continue;
        }
        use(&used, parties[i], verdicts[i]);
        free(list.items);
    }
    EACH (doubt, doubts)
        best_fit(doubt, parties[doubt->cause], &used);
    SORT(doubts, by_fit);
    EACH (doubt, doubts) {
        struct verdict best = best_fit(doubt, parties[doubt->cause], &used);

        if (best.path != NONE) {
            verdicts[doubt->cause] = best;
            use(&used, parties[doubt->cause], best);
        }
        free(doubt->list.items);
    }
    excesses_free(&used);
    free(doubts.items);
}
