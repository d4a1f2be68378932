/* Reading a thread's latest events back from its buffer, to find the calls in which it has stayed.
 * This costs the recording of those events nothing. */
#include "common/base/bounds.h"
#include "common/format/core.h"
#include "libtrace/record/thread.h"

static size_t words_of(uint32_t code)
{
    return SPOOL_TYPE_OF(code) == SPOOL_RECORD ? 1 + SPOOL_WORDS_OF(code) : 1;
}

/* Moves the cursor past one event, and returns that event's code. */
static uint32_t step(const struct stream *stream, struct tprof_cursor *cursor)
{
    const uint64_t *word = stream_word(stream, cursor->word);
    uint32_t code = (uint32_t)*word;

    cursor->time =
        code == SPOOL_RECORD_CODE(SPOOL_TIME, 1) ? word[1] : cursor->time + (*word >> 32);
    cursor->word += words_of(code);
    return code;
}

/* The buffer's first time is counted back from its last. A time in full prevents that, but follows
 * a long stay, so the events before it are taken to be long past. */
static struct tprof_cursor start_of_buffer(const struct stream *stream)
{
    struct tprof_cursor cursor = {stream->header->spooled, 0};

    while (cursor.word < stream->header->written)
        if (step(stream, &cursor) == SPOOL_RECORD_CODE(SPOOL_TIME, 1))
            return (struct tprof_cursor){stream->header->spooled, 0};
    return (struct tprof_cursor){stream->header->spooled, stream->header->time - cursor.time};
}

struct search {
    uint64_t since, until;
    struct tprof_stays *in_leaves, *elsewhere;
};

/* `end` is the word of the event that ends the stay. */
static void add_stay(const struct search *search, bool is_leaf, uint64_t from, uint64_t to,
                     uint64_t end)
{
    struct tprof_stays *stays = is_leaf ? search->in_leaves : search->elsewhere;

    from = most_of(from, search->since);
    to = least_of(to, search->until);
    if (from >= to)
        return;
    stays->ticks += to - from;
    if (to - from > stays->to - stays->from) {
        stays->from = from;
        stays->to = to;
        stays->end_word = end;
    }
}

/* The cursor is kept only after an exit, because a fold may take an entry back. */
static void add_stays(const struct stream *stream, struct tprof_cursor *kept,
                      const struct search *search)
{
    struct tprof_cursor cursor = *kept;
    uint64_t from = cursor.word > 0 ? cursor.time : 0;
    bool was_entry = false;

    while (cursor.word < stream->header->written) {
        uint64_t word = cursor.word;
        uint32_t type = SPOOL_TYPE_OF(step(stream, &cursor));

        if (type == SPOOL_RECORD)
            continue;
        add_stay(search, was_entry && type == SPOOL_LEAVE, from, cursor.time, word);
        from = cursor.time;
        was_entry = type == SPOOL_ENTER;
        if (type == SPOOL_LEAVE && cursor.time <= search->until)
            *kept = cursor;
    }
    add_stay(search, false, from, search->until, cursor.word);
}

static void add_call(struct tprof_stays *stays, uint32_t region)
{
    if (stays->depth < TPROF_STAY_CALLS)
        stays->regions[stays->depth] = region;
    stays->depth++;
}

/* The calls that were open in a stay are those that have been left since without an entry, and then
 * those of the shadow stack that have not been entered since. */
static void find_calls(const struct tprof_thread *thread, struct tprof_stays *stays)
{
    struct tprof_cursor cursor = {stays->end_word, 0};
    size_t entered = 0, open = (size_t)(thread->top - thread->frames);

    while (cursor.word < thread->stream.header->written) {
        uint32_t code = step(&thread->stream, &cursor);

        if (SPOOL_TYPE_OF(code) == SPOOL_ENTER)
            entered++;
        else if (SPOOL_TYPE_OF(code) == SPOOL_LEAVE && entered > 0)
            entered--;
        else if (SPOOL_TYPE_OF(code) == SPOOL_LEAVE)
            add_call(stays, SPOOL_REGION_OF(code));
    }
    for (size_t depth = open - least_of(open, entered); depth > 0; depth--)
        add_call(stays, thread->frames[depth].region);
}

static void clear(struct tprof_stays *stays)
{
    stays->ticks = stays->from = stays->to = stays->depth = 0;
}

void tprof_find_stays(struct tprof_cursor *cursor, uint64_t since, uint64_t until,
                      struct tprof_stays *in_leaves, struct tprof_stays *elsewhere)
{
    const struct tprof_thread *thread = this_thread.location;
    struct search search = {since, until, in_leaves, elsewhere};

    clear(in_leaves);
    clear(elsewhere);
    if (thread == NULL) {
        add_stay(&search, false, since, until, 0);
        return;
    }
    if (this_thread.guard != 0 || !location_is_writable(thread))
        return;
    /* The entry of a pending call is still to come. */
    if (thread->stream.header->pending_since != 0)
        search.until = least_of(until, thread->stream.header->pending_since);
    if (cursor->word <= thread->stream.header->spooled)
        *cursor = start_of_buffer(&thread->stream);
    add_stays(&thread->stream, cursor, &search);
    if (in_leaves->ticks > 0)
        find_calls(thread, in_leaves);
    if (elsewhere->ticks > 0)
        find_calls(thread, elsewhere);
}
