/* Phases: the regions that a program begins and ends by name.
 *
 * A phase is never throttled, so its `recent_calls` are free to count how often it is open on the
 * thread. An end that matches no phase then needs no search of the shadow stack. The count may be
 * too high, because a longjmp or an exception closes phases too.
 *
 * A program may name each step anew. Past a limit, a new name therefore stands for its "pattern",
 * which has a # for each number. Past the same number of patterns, all others share one name. */
#include "libtrace/record/filter.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/shadow_stack.h"

#include <string.h>

/* A run that fits its room may have more names, each of which is taken to cost this much of it. */
#define LEAST_NAMES 4096
#define BYTES_PER_NAME 256
#define MAX_PATTERN 128
#define OTHER_PHASES "(other phases)"

static uint32_t names, patterns;

/* The phase that this thread began last is the most likely to end next. */
static TPROF_THREAD_LOCAL const struct named_region *last_begun;

static struct region_name phase_name(const char *text, size_t length)
{
    return (struct region_name){text, length < MAX_REGION_NAME ? (uint32_t)length : MAX_REGION_NAME,
                                TPROF_PARADIGM_USER, TPROF_ROLE_CODE};
}

/* Returns `name` with a # for each run of digits, cut to the size of `text`. */
static struct region_name pattern_of(struct region_name name, char text[MAX_PATTERN])
{
    size_t length = 0;
    bool follows_digit = false;

    for (size_t i = 0; i < name.length && length < MAX_PATTERN; i++) {
        bool is_digit = name.text[i] >= '0' && name.text[i] <= '9';

        if (!is_digit)
            text[length++] = name.text[i];
        else if (!follows_digit)
            text[length++] = '#';
        follows_digit = is_digit;
    }
    return phase_name(text, length);
}

/* Defines the phase unless `*count` has reached the limit. */
static const struct named_region *define_counted(struct region_name name, uint32_t *count)
{
    if (LOAD(*count) >= LEAST_NAMES &&
        (tprof_is_over_room() || LOAD(*count) >= tprof_limit(0, BYTES_PER_NAME)))
        return NULL;
    __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
    return region_define_named(name);
}

/* The phase that stands for a name which has no entry of its own. */
NEVER_INLINE const struct named_region *stand_in_for(struct region_name name, bool begins)
{
    static const struct named_region excluded = {.region = TPROF_NO_REGION};
    struct region_name other = phase_name(OTHER_PHASES, strlen(OTHER_PHASES));
    char text[MAX_PATTERN];

    if (filter_excludes_name(name.text, name.length))
        return &excluded;

    struct region_name pattern = pattern_of(name, text);
    const struct named_region *named = named_regions_get(pattern);

    if (!begins)
        return named ?: named_regions_get(other);
    tprof_note(
        "The program gave its phases more than %d names. Later ones that differ only in "
        "their numbers count as one, with a # for each number; past as many of those, the rest "
        "count as " OTHER_PHASES ".",
        LEAST_NAMES);
    return named ?: define_counted(pattern, &patterns) ?: region_of_name(other);
}

static bool count_as_open(struct tprof_thread *thread, uint32_t region)
{
    uintptr_t outer = guard_enter();
    bool has_count = region < thread->region_capacity || location_grow_recent_calls(thread, region);

    if (has_count)
        thread->recent_calls[region].calls++;
    guard_leave(outer);
    return has_count;
}

/* Like a function, such a phase is recorded from the end of the pause. */
static void begin_in_pause(struct tprof_thread *thread, uint32_t region)
{
    uintptr_t outer = guard_enter();

    stack_push(thread,
               (struct frame){NULL, thread->top->stack_pointer, FRAME_OUTLIVES, 0, region, region},
               false);
    guard_leave(outer);
}

void tprof_phase_begin(const char *text, size_t length)
{
    struct tprof_thread *thread = thread_current(2);

    if (thread == NULL)
        return;
    /* That is said at each thread's first phase, because the child of a fork inherits the names. */
    if (UNLIKELY(thread->region_capacity == 0))
        tprof_keep_process();
    if (UNLIKELY(length > MAX_REGION_NAME))
        tprof_note("The names of phases were cut off after %d bytes, so those that differ only "
                   "later count as one.",
                   MAX_REGION_NAME);

    struct region_name name = phase_name(text, length);
    const struct named_region *named = named_regions_get(name);

    if (UNLIKELY(named == NULL))
        named = define_counted(name, &names) ?: stand_in_for(name, true);

    uint32_t region = named != NULL ? named->region : TPROF_NO_REGION;

    last_begun = named;
    if (region == TPROF_NO_REGION || !count_as_open(thread, region))
        return;
    if (UNLIKELY(LOAD(recorder.is_paused)))
        begin_in_pause(thread, region);
    else if (tprof_call_begin(region, NULL) != NULL && frame_is_of_region(thread->top, region))
        thread->top->site = FRAME_OUTLIVES;
}

/* Takes the phase, and those that are open inside it, off their counts. Returns false if it is not
 * open. */
static bool count_as_closed(struct tprof_thread *thread, uint32_t region)
{
    if (region >= thread->region_capacity || thread->recent_calls[region].calls == 0)
        return false;

    uintptr_t outer = guard_enter();
    const struct frame *frame = thread->top;

    while (frame > thread->frames && !frame_is_of_region(frame, region))
        frame--;

    bool is_open = frame > thread->frames;

    if (!is_open)
        thread->recent_calls[region].calls = 0;
    for (; is_open && frame <= thread->top; frame++)
        if (frame->site == FRAME_OUTLIVES)
            thread->recent_calls[frame->base].calls--;
    guard_leave(outer);
    return is_open;
}

void tprof_phase_end(const char *text, size_t length)
{
    struct tprof_thread *thread = thread_current(0);
    struct region_name name = phase_name(text, length);
    const struct named_region *named = last_begun;

    if (thread == NULL)
        return;
    if (named == NULL || named->length != length || memcmp(named->text, text, length) != 0)
        named = named_regions_get(name);
    if (UNLIKELY(named == NULL) && LOAD(names) >= LEAST_NAMES)
        named = stand_in_for(name, false);
    if (named != NULL && named->region == TPROF_NO_REGION)
        return;
    if (named != NULL && count_as_closed(thread, named->region))
        tprof_call_end(thread, named->region);
    else
        tprof_note("tprof_end(\"%.*s\") matched no phase that was open on its thread, so it did "
                   "nothing. Only the first such call is named.",
                   (int)name.length, text);
}
