#include "libtrace/record/detail.h"

#include "common/base/bounds.h"
#include "common/base/sys.h"
#include "common/format/clock.h"
#include "common/format/layout.h"
#include "common/sums/windows.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/location.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/messages.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/result_paths.h"
#include "libtrace/record/space.h"

#include <string.h>

#define ROOM_OF_PROCESS (UINT64_C(32) << 20)
#define ROOM_OF_RUN (UINT64_C(4) << 30)
#define LEAST_ROOM (UINT64_C(2) << 20)
/* A stream with a tiny share still gets this much of each window. */
#define LEAST_WINDOW_WORDS 256
/* Past the room, the files hardly grow, so the disk is asked only after this many flushes. */
#define FLUSHES_BETWEEN_LOOKS 16

static struct schedule schedule;
static const struct throttled_list *throttled;
static struct process_rows process_rows;
static uint32_t stored_edges;
static uint64_t all_words, flushes;

static uint64_t room_by_settings(uint32_t ranks)
{
    const struct tprof_settings *settings = &recorder.settings;
    uint64_t most = settings->max_size ?: SPOOL_ALL_DETAIL, share = ROOM_OF_RUN / (ranks ?: 1);

    if (settings->has_detail)
        return least_of(settings->detail, most);
    if (settings->max_size != 0 || !settings->throttle)
        return most;
    return share > LEAST_ROOM ? least_of(share, ROOM_OF_PROCESS) : LEAST_ROOM;
}

static void shrink_room(uint64_t room)
{
    if (room >= schedule.detail.room)
        return;
    STORE(schedule.detail.room, room);
    define(SPOOL_DETAIL, &schedule.detail, sizeof schedule.detail, NULL, 0);
}

/* The first process of the run has dated its key. */
static uint64_t origin_of_run(void)
{
    struct stat key;

    if (SYS(newfstatat, AT_FDCWD, result_path(SPOOL_KEY), &key, 0) != 0)
        return recorder.header->first.wall_ns;
    return clock_ns_of(key.st_mtim);
}

void detail_start(void)
{
    const struct tprof_settings *settings = &recorder.settings;
    struct spool_detail detail = {
        least_of(room_by_settings(recorder.launcher.slots), space_room_in_a_file()),
        origin_of_run(), settings->detail_from_ns, 0};

    if (settings->has_detail_from || settings->detail_for_ns > 0)
        detail.to_ns =
            settings->detail_for_ns > 0 ? detail.from_ns + settings->detail_for_ns : UINT64_MAX;
    schedule_start(&schedule, &detail, &recorder.header->first);
    define(SPOOL_DETAIL, &detail, sizeof detail, NULL, 0);
    stored_edges = schedule.count;
    /* Only the child of a fork has any, so other processes leave these pages alone. */
    if (all_words > 0)
        memset(&process_rows, 0, sizeof process_rows);
    all_words = flushes = 0;
}

void detail_set_ranks(uint32_t ranks)
{
    shrink_room(room_by_settings(ranks));
}

static void store_edges(void)
{
    for (; stored_edges < schedule.count; stored_edges++)
        define(SPOOL_EDGE, &schedule.edges[stored_edges], sizeof *schedule.edges, NULL, 0);
}

static void say_that_disk_is_short(void)
{
    tprof_note("The disk ran short, so fewer single events were kept.");
    if ((recorder.header->is_kept || recorder.header->is_root) &&
        sys_create(result_path(SPOOL_SHORT_OF_DISK)) != -EEXIST)
        message("the disk of %s is nearly full: fewer single events are kept, and the totals go on",
                recorder.result);
}

static uint64_t kept_words(void)
{
    return least_of(all_words, schedule.detail.room / OTF2_BYTES_PER_WORD);
}

static bool is_over_room(void)
{
    return kept_words() < all_words || schedule_has_choice(&schedule);
}

bool tprof_is_over_room(void)
{
    recorder_lock();

    bool is_over = is_over_room();

    recorder_unlock();
    return is_over;
}

uint64_t tprof_limit(uint64_t least, uint64_t bytes)
{
    uint64_t fitting = room_by_settings(recorder.header->world_size) / bytes;

    return fitting > least ? fitting : least;
}

void detail_give_way(void)
{
    shrink_room(kept_words() / 2 * OTF2_BYTES_PER_WORD);
}

void detail_say_that_it_gave_way(void)
{
    recorder_lock();
    say_that_disk_is_short();
    recorder_unlock();
}

struct detail_plan detail_plan(uint64_t written, uint64_t fresh)
{
    struct spool_anchor now = clock_anchor(recorder.is_monotonic);

    schedule_extend(&schedule, &now, now.ticks);
    store_edges();
    all_words += fresh;
    if (kept_words() == all_words || ++flushes % FLUSHES_BETWEEN_LOOKS == 0) {
        uint64_t words = space_words_on_disk(kept_words());

        if (words < kept_words()) {
            shrink_room(words * OTF2_BYTES_PER_WORD);
            say_that_disk_is_short();
        }
    }

    uint64_t whole = schedule.detail.room, room = room_share(whole, written, all_words);
    bool has_choice = schedule_has_choice(&schedule);
    struct detail_plan plan = {is_over_room(), 0, room_for_end(room), room,
                               whole == SPOOL_ALL_DETAIL && !has_choice};

    if (whole > 0 && (has_choice || all_words > whole / OTF2_BYTES_PER_WORD / 4))
        plan.window = room_for_window(&schedule, room) + LEAST_WINDOW_WORDS;
    return plan;
}

struct sums *detail_new_sums(struct sums_owner *owner)
{
    owner->schedule = &schedule;
    owner->throttled = &throttled;

    struct sums *sums = sums_new(owner);

    if (sums != NULL)
        sums_count_rows_in(sums, &process_rows);
    return sums;
}

void detail_add_throttled(struct spool_throttled region)
{
    struct throttled_list *entry = tprof_alloc(sizeof *entry);

    if (entry != NULL) {
        *entry = (struct throttled_list){throttled, region};
        STORE(throttled, entry);
    }
}

void detail_mark(enum schedule_edge_kind kind, uint64_t time)
{
    struct spool_anchor now = clock_anchor(recorder.is_monotonic);

    if (recorder.phase != PHASE_RECORDING)
        return;
    schedule_extend(&schedule, &now, time);
    schedule_mark(&schedule, kind, time);
    store_edges();
}

void tprof_mark(struct tprof_thread *thread, enum schedule_edge_kind kind)
{
    recorder_lock();
    detail_mark(kind, thread->time);
    recorder_unlock();
}
