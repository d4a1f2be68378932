/* A stream's state (common/format/piece.h): writing it, and going on from it. */
#include "common/base/pages.h"
#include "common/base/sort.h"
#include "common/sums/summer.h"

#include <string.h>

static uint64_t *add_event(struct sums *sums, uint32_t code, size_t payload_words)
{
    word_array *state = &sums->state;

    sums->rows.has_failed |= !PAGES_RESERVE(*state, state->count + 1 + payload_words);
    if (sums->rows.has_failed)
        return NULL;

    uint64_t *word = &state->items[state->count];

    word[payload_words] = 0;
    word[0] = code;
    state->count += 1 + payload_words;
    return word + 1;
}

void state_add(struct sums *sums, uint16_t kind, const void *payload, size_t size)
{
    uint64_t *into = add_event(sums, SPOOL_RECORD_CODE(kind, SPOOL_WORDS(size)), SPOOL_WORDS(size));

    if (into != NULL && size > 0)
        memcpy(into, payload, size);
}

static void add_path(struct sums *sums, struct open_path *path)
{
    path_in_full(path);
    if (is_scope(sums, path)) {
        state_add(sums, path->kind, path->payload, sizeof path->payload);
    } else if (path > sums->stack.items) {
        state_add(sums, SPOOL_CALLS, &(uint64_t){0}, sizeof(uint64_t));
        add_event(sums, SPOOL_REGION_CODE(SPOOL_ENTER, row_of(sums, path)->totals.id), 0);
    }
    state_add(sums, SPOOL_OPEN,
              &(struct spool_open){path->enter, path->calls, path->children, path->accounted},
              sizeof(struct spool_open));
    if (path->charge != 0)
        io_add_charge(sums, path);
}

struct words sums_state(struct sums *sums, uint64_t time)
{
    struct spool_state_end end = {sums->last_call, sums->reached, sums->calls};

    sums->state.count = 0;
    if (!sums->has_begun)
        return (struct words){0};
    state_add(sums, SPOOL_TIME, &time, sizeof time);
    if (sums->counter_count > 0)
        state_add(sums, SPOOL_COUNTERS, sums->counters, sums->counter_count * sizeof(uint64_t));
    EACH (path, sums->stack)
        add_path(sums, path);
    mpi_add_state(sums);
    io_add_state(sums);
    devices_add_state(sums);
    samples_add_state(sums);
    if (sums->is_paused)
        state_add(sums, SPOOL_PAUSE, NULL, 0);
    state_add(sums, SPOOL_TIME, &sums->stream_time, sizeof sums->stream_time);
    state_add(sums, SPOOL_STATE_END, &end, sizeof end);
    return (struct words){sums->state.items, sums->state.count};
}

/* The state's calls are entered as they were, also one that has been throttled since. */
void sums_restore(struct sums *sums, struct words state)
{
    const struct throttled_list *const *throttled = sums->owner.throttled, *const none = NULL;

    sums->owner.throttled = &none;
    sums_add(sums, &state, SIZE_MAX, UINT64_MAX);
    sums->owner.throttled = throttled;
}

void state_restore(struct sums *sums, const struct payload *record)
{
    const struct spool_open *open = PAYLOAD_AS(record, struct spool_open);
    const struct spool_state_end *end = PAYLOAD_AS(record, struct spool_state_end);
    struct open_path *path = top_path(sums);

    if (record->kind == SPOOL_OPEN && open != NULL) {
        path_in_full(path)->enter = open->enter;
        path->calls = open->calls;
        path->children = open->children;
        path->accounted = open->accounted;
    } else if (record->kind == SPOOL_STATE_END && end != NULL) {
        rows_clear(&sums->rows);
        slices_begin(sums, end->reached);
        sums->last_call = end->last_call;
        sums->calls = end->calls;
    }
}
