#include "tools/tprof/diagnosis/hang/needs.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/matching.h"

#include <string.h>

/* The adapter takes this many seconds to see whether a thread works between its polls. */
#define LEAST_POLLING 0.3

/* What is known of one operation that a thread waits for. */
enum outlook {
    IS_LACKING,   /* it cannot have ended */
    MAY_LACK,     /* it has no partner, but MPI may have buffered it; or the counts are unknown */
    NEEDS_A_CALL, /* its partner was posted by a rank that is outside MPI now */
    IS_UNDER_WAY, /* or has ended */
    IS_UNKNOWN,
    OUTLOOKS
};

static enum outlook outlook_of(struct parties *parties, uint32_t rank, struct awaited *awaited)
{
    const struct operation *operation = awaited->operation;

    if (operation->kind == OPERATION_UNKNOWN || operation->comm == NONE)
        return IS_UNKNOWN;
    awaited->party = party_of_operation(parties, rank, operation);
    if (parties->all.items[awaited->party].ranks.count == 0)
        return is_message(operation) ? IS_UNKNOWN : IS_UNDER_WAY;
    if (!is_message(operation))
        return parties->all.items[awaited->party].is_needed ? IS_LACKING : MAY_LACK;
    if (operation->is_matched)
        return operation->kind != OPERATION_PROBE && operation->peer != NONE &&
                       stands_outside_mpi(parties->standings, operation->peer)
                   ? NEEDS_A_CALL
                   : IS_UNDER_WAY;
    return operation->kind != OPERATION_SEND &&
                   is_known_unmatched(parties->standings, rank, operation)
               ? IS_LACKING
               : MAY_LACK;
}

static void take(struct need *need, const struct need *more)
{
    EACH (awaited, more->awaited)
        *ARRAY_ADD(need->awaited) = *awaited;
}

/* A call that needs all of its operations may have some that have long ended. One that needs
 * any of them may be about to end one that is under way. */
static struct need combine(enum standing_state state, const struct need by_outlook[OUTLOOKS])
{
    struct need need = {0};

    if (state == STANDING_FOR_ALL && by_outlook[IS_LACKING].awaited.count > 0) {
        need.needs_all = true;
        take(&need, &by_outlook[IS_LACKING]);
    } else if (by_outlook[IS_UNKNOWN].awaited.count == 0 &&
               (state == STANDING_FOR_ALL || state == STANDING_FOR_SOME ||
                by_outlook[IS_UNDER_WAY].awaited.count == 0)) {
        take(&need, &by_outlook[IS_LACKING]);
        take(&need, &by_outlook[MAY_LACK]);
        take(&need, &by_outlook[NEEDS_A_CALL]);
    }
    return need;
}

/* A loop may poll in several ways, so even MPI_Testall is not sure to need all. */
static enum standing_state state_of(const struct trace *trace, const struct thread_standing *thread)
{
    return thread->call != NONE &&
                   strcmp(trace->functions.items[thread->call].name, "MPI_Testall") == 0
               ? STANDING_FOR_SOME
               : thread->state;
}

struct need need_of(struct parties *parties, const struct thread_standing *thread)
{
    const struct rank_standing *rank = &parties->standings->ranks[thread->rank];
    struct need by_outlook[OUTLOOKS] = {0}, need = {0};

    if (!is_in_mpi(thread) ||
        (thread->state == STANDING_POLLING && thread->seen - thread->since < LEAST_POLLING))
        return need;
    if (rank->fate == FATE_FINALIZING) {
        uint32_t party = party_of_finalize(parties);

        if (parties->all.items[party].ranks.count > 0)
            *ARRAY_ADD(need.awaited) = (struct awaited){NULL, party};
    }
    if (is_finished(rank))
        return need;
    EACH (operation, rank->operations) {
        if (operation->waiter != thread->location)
            continue;

        struct awaited awaited = {operation, NONE};
        enum outlook outlook = outlook_of(parties, thread->rank, &awaited);

        *ARRAY_ADD(by_outlook[outlook].awaited) = awaited;
    }
    need = combine(state_of(parties->standings->trace, thread), by_outlook);
    for (int i = 0; i < OUTLOOKS; i++)
        free(by_outlook[i].awaited.items);
    return need;
}
