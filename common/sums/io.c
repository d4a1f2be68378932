/* Sums the records of file I/O. Which calls count, and for which layer, depends on definitions, so
 * that is left to the reader. */
#include "common/sums/summer.h"

#include <unistd.h>

static uint32_t row_below(struct sums *sums, uint32_t row, enum io_totals_kind kind)
{
    return rows_find(&sums->rows, row, kind, 0, 0, 0);
}

static struct totals_values *sums_below(struct sums *sums, uint32_t row, enum io_totals_kind kind)
{
    return values_of(sums, row_below(sums, row, kind));
}

static uint32_t row_for(struct sums *sums, const struct io_fact *key)
{
    uint32_t parent = key->kind == TOTALS_IO_COMPLETED
                          ? fact_row(sums, TOTALS_IO_ISSUER, 0, key->issuer, key->caller)
                          : top_call(sums)->row;

    return rows_find(&sums->rows, parent, key->kind, key->deed, key->id, 0);
}

static struct io_fact key_of(const struct sums *sums, uint32_t index)
{
    const struct totals_row *row = &sums->rows.all.items[index].totals;
    const struct totals_row *parent = &sums->rows.all.items[row->parent].totals;

    return (struct io_fact){row->kind, row->variant, row->id, parent->id, parent->other};
}

static uint32_t handle_in_rows(const struct sums *sums, uint32_t handle)
{
    const struct io_opening *opening = &sums->io.openings[handle % IO_KNOWN_HANDLES];

    return opening->handle == handle && opening->like != 0 ? opening->like - 1 : handle;
}

static struct open_path *current_call(const struct sums *sums)
{
    return path_in_full(top_call(sums));
}

/* The time of calls */

static void charge_call(struct sums *sums, uint32_t row)
{
    struct open_path *call = current_call(sums);

    if (call->charge != 0)
        return;
    call->charge = row;
    call->charged_until = call->enter > sums->slice_begin ? call->enter : sums->slice_begin;
    if (call->enter < sums->slice_begin)
        sums_below(sums, row, TOTALS_IO_EARLIER)->ticks += sums->slice_begin - call->enter;
}

void io_settle_call(struct sums *sums, struct open_path *path)
{
    values_of(sums, path->charge)->ticks += sums->reached - path->charged_until;
    path->charged_until = sums->reached;
}

static void count_outcome(struct sums *sums, uint32_t row, uint64_t moved)
{
    if (moved == IO_FAILED)
        sums_below(sums, row, TOTALS_IO_FAILED)->count++;
    else
        values_of(sums, row)->bytes += moved;
}

static void end_awaited(struct sums *sums, struct open_path *call, uint64_t moved)
{
    if (call->awaited != 0)
        count_outcome(sums, call->awaited, moved);
    call->awaited = 0;
}

void io_end_call(struct sums *sums, struct open_path *path)
{
    io_settle_call(sums, path);
    end_awaited(sums, path, IO_FAILED);
    sums_below(sums, path->row, TOTALS_IO_CLAIMED)->count += path->calls;
    if (path->calls > 1)
        sums_below(sums, path->row, TOTALS_IO_BATCHES)->count++;
}

/* The records */

static uint64_t calls_of_record(const struct sums *sums)
{
    return current_call(sums)->calls ?: 1;
}

static uint32_t count_deed(struct sums *sums, uint32_t handle, unsigned deed)
{
    uint32_t row = fact_row(sums, TOTALS_IO_ON_HANDLE, deed, handle_in_rows(sums, handle), 0);

    values_of(sums, row)->count += calls_of_record(sums);
    values_of(sums, row)->more += sums->io.fetched;
    sums->io.fetched = 0;
    charge_call(sums, row);
    return row;
}

/* The deed of a flush or a seek. What the MPI library does is not among the recent data. */
static unsigned end_recent(struct sums *sums, uint32_t handle, enum io_action action,
                           bool is_by_mpi)
{
    struct io_recent *recent = &sums->io.recent;
    bool is_small = recent->handle == handle && recent->bytes < IO_SMALL_BYTES;

    if (is_by_mpi)
        return action;
    recent->bytes = 0;
    return IO_DEED(action, is_small ? recent->action : 0);
}

/* Returns the operation's row, or 0. */
static uint32_t begin_operation(struct sums *sums, uint32_t handle, uint32_t mode, uint64_t asked)
{
    struct io_recent *recent = &sums->io.recent;
    bool is_by_mpi = (mode & IO_BY_MPI) != 0;

    mode &= ~IO_BY_MPI;
    if (mode >= IO_MODES)
        return 0;
    if (mode == IO_FLUSH)
        return count_deed(sums, handle, end_recent(sums, handle, IO_DID_FLUSH, is_by_mpi));
    if (!is_by_mpi)
        *recent = (struct io_recent){handle, IO_DID_READ + mode,
                                     (recent->handle == handle ? recent->bytes : 0) + asked};
    return count_deed(sums, handle, io_deed_of(mode, asked / calls_of_record(sums)));
}

static void sum_transfer(struct sums *sums, const struct io_transfer *transfer)
{
    uint32_t row = begin_operation(sums, transfer->handle, transfer->mode, transfer->asked);

    if (row != 0)
        count_outcome(sums, row, transfer->moved);
}

static void sum_seek(struct sums *sums, const struct io_seek *seek)
{
    if ((seek->whence & ~IO_BY_MPI) <= SEEK_HOLE)
        count_deed(sums, seek->handle,
                   end_recent(sums, seek->handle, IO_DID_SEEK, (seek->whence & IO_BY_MPI) != 0));
}

static void sum_begin(struct sums *sums, const struct io_operation *operation)
{
    uint32_t row = begin_operation(sums, operation->handle, operation->mode, operation->asked);

    end_awaited(sums, current_call(sums), IO_FAILED);
    current_call(sums)->awaited = row;
}

static void sum_issue(struct sums *sums, const struct io_operation *operation)
{
    uint32_t row = begin_operation(sums, operation->handle, operation->mode, operation->asked);
    const struct open_path *call = top_call(sums), *caller = call - (call > sums->stack.items);
    struct io_fact key = key_of(sums, row);

    if (row == 0)
        return;
    while (is_scope(sums, caller))
        caller--;
    sums_below(sums, row, TOTALS_IO_ISSUED)->count++;
    sums->io.has_requests = true;
    sums->io.requests[operation->id % IO_KNOWN_REQUESTS] =
        (struct io_request){operation->id,
                            {TOTALS_IO_COMPLETED, key.deed, key.id, row_of(sums, call)->totals.id,
                             row_of(sums, caller)->totals.id}};
}

static void sum_completion(struct sums *sums, const struct io_outcome *outcome)
{
    struct io_request *request = &sums->io.requests[outcome->id % IO_KNOWN_REQUESTS];
    struct io_fact key = {TOTALS_IO_COMPLETED, (uint16_t)outcome->deed,
                          handle_in_rows(sums, outcome->handle), 0, 0};

    if (request->id == outcome->id && request->completion.kind != 0) {
        key = request->completion;
        request->completion.kind = 0;
    }
    if (key.deed == 0)
        return;

    uint32_t row = row_for(sums, &key);

    values_of(sums, row)->count++;
    count_outcome(sums, row, outcome->moved);
    charge_call(sums, row);
}

/* A shared handle's new opening has no recent data. */
static void note_opening(struct sums *sums, struct io_opening opening)
{
    sums->io.openings[opening.handle % IO_KNOWN_HANDLES] = opening;
    if (sums->io.recent.handle == opening.handle)
        sums->io.recent = (struct io_recent){0};
}

static void sum_change(struct sums *sums, uint32_t handle)
{
    count_deed(sums, handle, IO_DEED(IO_DID_CHANGE, current_call(sums)->charge != 0));
}

/* A duplicate may have another layer than its original, but is like that one's other duplicates. */
static void sum_duplicate(struct sums *sums, const struct io_duplicate *duplicate)
{
    uint32_t handle = duplicate->handle, original = handle_in_rows(sums, duplicate->original);
    struct io_duplicate *first = &sums->io.duplicates[original % IO_KNOWN_HANDLES];

    if (first->original != original || first->handle == 0) {
        *first = (struct io_duplicate){handle, original};
        sums->io.duplicates[handle % IO_KNOWN_HANDLES] = (struct io_duplicate){handle, handle};
    }
    note_opening(sums, (struct io_opening){handle, first->handle + 1});
    sum_change(sums, handle);
}

static void sum_subject(struct sums *sums, const struct io_subject *subject)
{
    if (subject->handle != IO_NO_HANDLE) {
        count_deed(sums, subject->handle, IO_DID_EXAMINE);
    } else if (subject->path != IO_NO_PATH) {
        uint32_t row = fact_row(sums, TOTALS_IO_ON_PATH, IO_DID_EXAMINE, subject->path, 0);

        values_of(sums, row)->count += calls_of_record(sums);
        charge_call(sums, row);
    }
}

/* The records whose payload is one word. */
static void sum_word(struct sums *sums, const struct payload *record)
{
    uint64_t number = *PAYLOAD_AS(record, uint64_t);
    uint32_t handle = PAYLOAD_AS(record, struct io_reference)->handle;
    uint32_t charge = current_call(sums)->charge;
    bool has_subject = charge != 0 && key_of(sums, charge).deed == IO_DID_EXAMINE;

    if (record->kind == IO_OPEN) {
        note_opening(sums, *PAYLOAD_AS(record, struct io_opening));
        count_deed(sums, handle, IO_DID_OPEN);
    } else if (record->kind == IO_DUPLICATE) {
        sum_duplicate(sums, record->data);
    } else if (record->kind == IO_CLOSE) {
        sum_change(sums, handle);
    } else if (record->kind == IO_SUBJECT) {
        sum_subject(sums, record->data);
    } else if (record->kind == IO_FETCH) {
        sums->io.fetched = number;
    } else if (record->kind == IO_ERROR && has_subject) {
        count_outcome(sums, charge, IO_FAILED);
    } else if (record->kind == IO_MAPPED && has_subject) {
        sums_below(sums, charge, TOTALS_IO_MAPPED)->bytes += number;
    }
}

/* The state */

static bool is_fact(const struct io_fact *key)
{
    return key->kind == TOTALS_IO_ON_HANDLE || key->kind == TOTALS_IO_ON_PATH ||
           key->kind == TOTALS_IO_COMPLETED;
}

void io_add_charge(struct sums *sums, const struct open_path *path)
{
    struct io_state_call call = {key_of(sums, path->charge), key_of(sums, path->awaited),
                                 path->charged_until};

    state_add(sums, IO_STATE_CALL, &call, sizeof call);
}

void io_add_state(struct sums *sums)
{
    const struct io_sums *io = &sums->io;

    if (io->fetched != 0)
        state_add(sums, IO_FETCH, &io->fetched, sizeof io->fetched);
    if (io->recent.action != 0)
        state_add(sums, IO_STATE_RECENT, &io->recent, sizeof io->recent);
    for (size_t i = 0; io->has_requests && i < IO_KNOWN_REQUESTS; i++)
        if (io->requests[i].completion.kind != 0)
            state_add(sums, IO_STATE_REQUEST, &io->requests[i], sizeof *io->requests);
}

static void restore(struct sums *sums, const struct payload *record)
{
    const struct io_state_call *call = PAYLOAD_AS(record, struct io_state_call);
    const struct io_recent *recent = PAYLOAD_AS(record, struct io_recent);
    const struct io_request *request = PAYLOAD_AS(record, struct io_request);

    if (record->kind == IO_STATE_CALL && call != NULL && is_fact(&call->charge)) {
        struct open_path *path = current_call(sums);

        path->charge = row_for(sums, &call->charge);
        path->awaited = is_fact(&call->awaited) ? row_for(sums, &call->awaited) : 0;
        path->charged_until = call->charged_until;
    } else if (record->kind == IO_STATE_RECENT && recent != NULL) {
        sums->io.recent = *recent;
    } else if (record->kind == IO_STATE_REQUEST && request != NULL &&
               is_fact(&request->completion)) {
        sums->io.requests[request->id % IO_KNOWN_REQUESTS] = *request;
        sums->io.has_requests = true;
    }
}

void io_sum(struct sums *sums, const struct payload *record)
{
    const struct io_operation *operation = PAYLOAD_AS(record, struct io_operation);
    const struct io_outcome *outcome = PAYLOAD_AS(record, struct io_outcome);

    if (record->size == sizeof(uint64_t))
        sum_word(sums, record);
    else if (record->kind == IO_TRANSFER && PAYLOAD_AS(record, struct io_transfer) != NULL)
        sum_transfer(sums, record->data);
    else if (record->kind == IO_SEEK && PAYLOAD_AS(record, struct io_seek) != NULL)
        sum_seek(sums, record->data);
    else if (record->kind == IO_BEGIN && operation != NULL)
        sum_begin(sums, operation);
    else if (record->kind == IO_END && outcome != NULL)
        end_awaited(sums, current_call(sums), outcome->moved);
    else if (record->kind == IO_ISSUE && operation != NULL)
        sum_issue(sums, operation);
    else if (record->kind == IO_COMPLETE && outcome != NULL)
        sum_completion(sums, outcome);
    else
        restore(sums, record);
}
