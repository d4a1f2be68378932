/* Reads the events. Most entries and exits take the fast path; calls.c handles all others. */
#include "common/base/compiler.h"
#include "common/base/pages.h"
#include "common/sums/summer.h"

#define TIME_CODE SPOOL_RECORD_CODE(SPOOL_TIME, 1)

struct sums *sums_new(const struct sums_owner *owner)
{
    struct sums *sums = pages_new(sizeof *sums);

    if (sums == NULL)
        return NULL;
    sums->owner = *owner;
    sums->calls = sums->stride = sums->step = sums->stack.count = 1;
    if (rows_start(&sums->rows) && PAGES_RESERVE(sums->stack, 1))
        return sums;
    sums_free(sums);
    return NULL;
}

void sums_free(struct sums *sums)
{
    if (sums == NULL)
        return;
    rows_free(&sums->rows);
    PAGES_FREE(sums->stack);
    PAGES_FREE(sums->slice);
    PAGES_FREE(sums->state);
    slots_free(&sums->mpi.pending);
    slots_free(&sums->mpi.channels);
    pages_free(sums, sizeof *sums);
}

bool sums_have_failed(const struct sums *sums)
{
    return sums->rows.has_failed;
}

uint64_t sums_time(const struct sums *sums)
{
    return sums->reached;
}

bool sums_has_open_call(const struct sums *sums)
{
    return sums->stack.count > 1;
}

void sums_enter(struct sums *sums, uint32_t region, uint64_t time)
{
    slices_advance(sums, time);
    calls_enter(sums, region);
}

void sums_begin_program(struct sums *sums, uint64_t time, bool is_paused)
{
    sums_enter(sums, SPOOL_ROOT_REGION, time);
    calls_pause(sums, is_paused);
}

static void sum_fold(struct sums *sums, const struct spool_fold *fold)
{
    size_t count = sums->stack.count;

    if (fold->region >= SPOOL_MAX_ID || fold->ticks >> 56 != 0)
        return;
    sums->calls = fold->calls;
    calls_enter(sums, (uint32_t)fold->region);
    slices_advance(sums, sums->reached + fold->ticks);
    calls_close_to(sums, count);
}

/* What the counters have gained since the last entry or exit belongs to the innermost call. */
static void sum_counters(struct sums *sums, const struct payload *record)
{
    const uint64_t *values = record->data;

    if (record->size > sizeof sums->counters)
        return;
    sums->counter_count = record->size / sizeof *values;
    for (uint32_t i = 0; i < sums->counter_count; i++) {
        if (values[i] > sums->counters[i] && sums->stack.count > 1)
            fact(sums, TOTALS_COUNTER, 0, (uint32_t)*sums->owner.counters - 1, i)->count +=
                values[i] - sums->counters[i];
        sums->counters[i] = values[i];
    }
}

static void sum_core(struct sums *sums, const struct payload *record)
{
    if (record->kind == SPOOL_CALLS && PAYLOAD_AS(record, uint64_t) != NULL)
        sums->calls = *PAYLOAD_AS(record, uint64_t);
    else if (record->kind == SPOOL_FOLD && PAYLOAD_AS(record, struct spool_fold) != NULL)
        sum_fold(sums, record->data);
    else if (record->kind == SPOOL_PAUSE || record->kind == SPOOL_RESUME)
        calls_pause(sums, record->kind == SPOOL_PAUSE);
    else if (record->kind == SPOOL_COUNTERS)
        sum_counters(sums, record);
    else if (record->kind == SPOOL_THREAD_END)
        calls_close_to(sums, 1);
    else
        state_restore(sums, record);
}

static void sum_record(struct sums *sums, const uint64_t *word)
{
    static void (*const families[TPROF_FAMILIES])(struct sums *, const struct payload *) = {
        [TPROF_FAMILY_CORE] = sum_core,       [TPROF_FAMILY_MPI] = mpi_sum,
        [TPROF_FAMILY_THREADS] = threads_sum, [TPROF_FAMILY_IO] = io_sum,
        [TPROF_FAMILY_SAMPLES] = samples_sum, [TPROF_FAMILY_DEVICES] = devices_sum,
        [TPROF_FAMILY_MEMORY] = memory_sum};
    uint32_t code = (uint32_t)*word;
    struct payload record = {SPOOL_KIND_OF(code), SPOOL_WORDS_OF(code) * sizeof *word, word + 1};
    unsigned family = TPROF_FAMILY_OF(record.kind);

    if (family < TPROF_FAMILIES && families[family] != NULL)
        families[family](sums, &record);
}

/* Where the row is noted that will probably be entered next. The place holds until a row is added.
 */
static inline uint32_t *guess_of(const struct sums *sums)
{
    return &sums->rows.all.items[sums->previous].next[sums->has_left];
}

static inline void keep_guess(struct sums *sums, const uint32_t *guess)
{
    const struct row *rows = sums->rows.all.items;

    sums->previous = (uint32_t)((size_t)((const char *)guess - (const char *)rows) / sizeof *rows);
    sums->has_left = guess != rows[sums->previous].next;
}

static inline bool is_whole_mpi_record(uint32_t code, size_t words)
{
    return SPOOL_TYPE_OF(code) == SPOOL_RECORD &&
           TPROF_FAMILY_OF(SPOOL_KIND_OF(code)) == TPROF_FAMILY_MPI &&
           SPOOL_WORDS_OF(code) < words && SPOOL_WORDS_OF(code) <= SPOOL_WORDS(TPROF_MAX_PAYLOAD);
}

/* The fast path. It sums entries, exits and MPI's records, which need no time of their own, up to
 * the time `limit`, and returns the first word that it leaves to the slow path. */
NEVER_INLINE const uint64_t *sum_plain_calls(struct sums *sums, const uint64_t *word,
                                             const uint64_t *end, uint64_t limit)
{
    struct row *rows = sums->rows.all.items;
    uint32_t *guess = guess_of(sums);
    struct open_path *top = top_path(sums), *last = &sums->stack.items[sums->stack.capacity - 1];
    const struct open_path *in_mpi = &sums->stack.items[sums->mpi.call.depth];
    uint64_t time = sums->stream_time, last_call = sums->last_call;

    for (; word < end; word++) {
        uint32_t code = (uint32_t)*word;
        uint64_t next = time + (*word >> 32), now = next > last_call ? next : last_call + 1;

        if (UNLIKELY(next > limit))
            break;
        if (SPOOL_TYPE_OF(code) == SPOOL_ENTER) {
            uint64_t match = (uint64_t)top->row << 32 | code;
            uint32_t index = *guess;

            if (UNLIKELY(rows[index].match != match)) {
                index = *rows_slot(&sums->rows, top->row, TOTALS_CALL, 0, SPOOL_REGION_OF(code), 0);
                if (rows[index].match != match)
                    break;
                *guess = index;
            }
            if (UNLIKELY(top == last))
                break;
            guess = &rows[index].next[0];
            top++;
            top->enter = now;
            top->children = 0;
            top->row = index;
            top->fast_exit = code - SPOOL_ENTER + SPOOL_LEAVE;
        } else if (LIKELY(code == top->fast_exit && code != 0)) {
            struct totals_values *values = &rows[top->row].totals.values;
            uint64_t ticks = now - top->enter, own = ticks - top->children;

            values->ticks += own;
            count_calls(values, 1, own);
            if (UNLIKELY(top == in_mpi)) {
                mpi_end_call(sums, top, own);
                rows = sums->rows.all.items;
                in_mpi = sums->stack.items;
            }
            guess = &rows[top->row].next[1];
            (--top)->children += ticks;
        } else if (top->fast_exit != 0 && is_whole_mpi_record(code, (size_t)(end - word))) {
            keep_guess(sums, guess);
            sums->stack.count = (size_t)(top - sums->stack.items) + 1;
            mpi_sum(sums, &(struct payload){SPOOL_KIND_OF(code),
                                            SPOOL_WORDS_OF(code) * sizeof *word, word + 1});
            word += SPOOL_WORDS_OF(code);
            rows = sums->rows.all.items;
            in_mpi = &sums->stack.items[sums->mpi.call.depth];
            guess = guess_of(sums);
            now = last_call;
        } else {
            break;
        }
        time = next;
        last_call = now;
    }
    sums->stack.count = (size_t)(top - sums->stack.items) + 1;
    keep_guess(sums, guess);
    sums->stream_time = time;
    sums->last_call = last_call;
    time = time > last_call ? time : last_call;
    sums->reached = time > sums->reached ? time : sums->reached;
    return word;
}

static bool may_take_fast_path(const struct sums *sums)
{
    return sums->has_begun && sums->calls == 1 && !sums->is_paused && !sums->devices.is_used &&
           (sums->reached == sums->last_call || sums->reached <= sums->stream_time);
}

enum sums_stop sums_add(struct sums *sums, struct words *words, size_t enough, uint64_t until)
{
    const uint64_t *word = words->items, *end = word + words->count;
    const uint64_t *stop = enough < words->count ? word + enough : end;
    enum sums_stop why = SUMS_OUT_OF_WORDS;

    calls_see_throttled(sums);
    while (word < stop && !sums->rows.has_failed) {
        uint64_t edge = slices_next_edge(sums);

        if (SPOOL_TYPE_OF(*word) != SPOOL_RECORD && may_take_fast_path(sums) &&
            (word = sum_plain_calls(sums, word, stop, edge < until ? edge : until)) == stop)
            break;

        uint32_t code = (uint32_t)*word, type = SPOOL_TYPE_OF(code);
        size_t length = type == SPOOL_RECORD ? 1 + SPOOL_WORDS_OF(code) : 1;

        if (type == 0 || length > 1 + SPOOL_WORDS(TPROF_MAX_PAYLOAD))
            why = SUMS_DAMAGED;
        if (why == SUMS_DAMAGED || length > (size_t)(end - word))
            break;

        uint64_t time = code == TIME_CODE ? word[1] : sums->stream_time + (*word >> 32);

        if (time > until) {
            why = SUMS_REACHED_TIME;
            break;
        }
        if (time > edge || !sums->has_begun || row_of(sums, top_path(sums))->throttled_at != 0)
            slices_advance(sums, time);
        sums->reached = time > sums->reached ? time : sums->reached;
        sums->stream_time = time;
        if (type == SPOOL_ENTER)
            calls_enter(sums, SPOOL_REGION_OF(code));
        else if (type == SPOOL_LEAVE)
            calls_leave(sums, SPOOL_REGION_OF(code));
        else
            sum_record(sums, word);
        word += length;
    }
    if (why == SUMS_OUT_OF_WORDS && (size_t)(word - words->items) >= enough)
        why = SUMS_HAS_ENOUGH;
    *words = (struct words){word, (size_t)(end - word)};
    return sums->rows.has_failed ? SUMS_DAMAGED : why;
}
