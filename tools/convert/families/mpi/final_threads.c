#include "tools/convert/families/mpi/final_threads.h"

#include "common/base/bounds.h"
#include "common/base/sort.h"
#include "common/format/core.h"
#include "tools/convert/digest.h"

static void add_awaited(unfinished_array *operations, struct spool_awaited what, uint32_t waiter)
{
    *ARRAY_ADD(*operations) = (struct unfinished){{what, SPOOL_MPI_NONE, waiter}, 0};
}

static void add_unknown(unfinished_array *operations, uint32_t waiter)
{
    add_awaited(
        operations,
        (struct spool_awaited){OPERATION_UNKNOWN, SPOOL_MPI_NONE, SPOOL_MPI_NONE, SPOOL_MPI_NONE},
        waiter);
}

/* With an `id` of NULL, it takes all that no other thread waits for. Returns how many it took. */
static uint32_t take_requests(unfinished_array *operations, const uint32_t *id, uint32_t waiter)
{
    uint32_t taken = 0;

    EACH (pending, *operations)
        if (pending->request != 0 && (id != NULL ? (uint32_t)pending->request == *id
                                                 : pending->operation.waiter == SPOOL_MPI_NONE)) {
            pending->operation.waiter = waiter;
            taken++;
        }
    return taken;
}

/* Returns false if the thread was given requests that it may not wait for. */
static bool add_waits(const struct spool_standing *standing, uint32_t stream,
                      unfinished_array *operations)
{
    if (standing->awaited_count > STANDING_AWAITED)
        add_unknown(operations, stream);
    else
        for (uint32_t i = 0; i < standing->awaited_count; i++)
            add_awaited(operations, standing->awaited[i], stream);
    if (standing->request_count > STANDING_REQUESTS) {
        uint32_t taken = take_requests(operations, NULL, stream);

        if (taken < standing->request_count)
            add_unknown(operations, stream);
        return taken <= standing->request_count;
    }
    for (uint32_t i = 0; i < standing->request_count; i++)
        if (take_requests(operations, &standing->requests[i], stream) == 0)
            add_unknown(operations, stream);
    return true;
}

/* A thread may sleep between its polls, but not for long beside the time that it has polled. */
static bool is_polling(const struct spool_standing *standing, uint64_t end)
{
    return standing->first_poll != 0 && standing->awaited_count + standing->request_count > 0 &&
           standing->last_poll + (standing->last_poll - standing->first_poll) / 2 >= end;
}

static struct final_thread describe(const struct spool_process *header,
                                    const struct spool_location *location,
                                    unfinished_array *operations)
{
    const struct spool_standing *standing = &location->header.standing;
    uint64_t returned = most_of(standing->left, standing->last_poll), end = header->end_time;
    struct final_thread thread = {.since = most_of(returned, standing->entered),
                                  .seen = end,
                                  .longest = standing->longest,
                                  .blocked_at =
                                      location->last_function == 0 ? standing->blocked_at : 0,
                                  .stream = location->stream,
                                  .region = standing->region,
                                  .is_shared = standing->is_shared != 0};

    if (is_polling(standing, end)) {
        thread.state = STANDING_POLLING;
        thread.since = standing->first_poll;
        thread.seen = standing->last_poll < end ? standing->last_poll : end;
        add_waits(standing, thread.stream, operations);
    } else if (standing->entered > returned && location->last_mpi_call == standing->region) {
        bool is_exact = add_waits(standing, thread.stream, operations);

        thread.state = standing->request_count > 0 && !standing->needs_all ? STANDING_FOR_ANY
                       : is_exact                                          ? STANDING_FOR_ALL
                                                                           : STANDING_FOR_SOME;
    } else if (header->paused_since != 0 || standing->entered > returned ||
               header->paused_ticks > 0) {
        /* It may be in a call that began in a pause, or have left one by longjmp. */
        thread.state = STANDING_UNKNOWN;
    }
    /* The header of a live thread is newer than its events. */
    thread.since = thread.since < thread.seen ? thread.since : thread.seen;
    return thread;
}

void final_threads_add(struct conversion *conversion, const open_collective_array *collectives,
                       unfinished_array *operations)
{
    ARRAY(struct final_thread) threads = {0};
    struct record record;

    for (size_t cursor = 0; records_next(&conversion->digest, &cursor, &record);) {
        const struct spool_location *location = RECORD_AS(&record, struct spool_location);

        if (record.kind != SPOOL_LOCATION || location == NULL ||
            location->header.kind != SPOOL_THREAD || location->header.end_time != 0 ||
            location->header.standing.entered == 0)
            continue;

        struct final_thread thread = describe(&conversion->header, location, operations);

        /* A collective that MPI has refused has no end, and belongs to an earlier call. */
        EACH (open, *collectives)
            if (open->operation.waiter == thread.stream && thread.state == STANDING_FOR_ALL &&
                open->time >= location->header.standing.entered)
                *ARRAY_ADD(*operations) = (struct unfinished){open->operation, 0};
        *ARRAY_ADD(threads) = thread;
    }
    EACH (thread, threads)
        records_add(&conversion->digest, SPOOL_MPI_FINAL_THREAD, thread, sizeof *thread, NULL, 0);
    free(threads.items);
}
