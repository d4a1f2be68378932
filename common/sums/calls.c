/* The stack of open calls and scopes, and the rows of their paths. It follows the same rules as the
 * converter's timeline and the reader. */
#include "common/base/compiler.h"
#include "common/base/pages.h"
#include "common/base/sort.h"
#include "common/sums/summer.h"

/* With this many paths, even a shared row is added only near the root. */
#define MAX_SHARED_PATHS (2 * (size_t)TOTALS_MAX_PATHS)

static void account_pause(struct sums *sums)
{
    if (sums->is_paused && sums->reached > sums->paused_since)
        fact(sums, TOTALS_PAUSE, 0, 0, 0)->ticks += sums->reached - sums->paused_since;
    sums->paused_since = sums->reached;
}

void calls_pause(struct sums *sums, bool is_paused)
{
    account_pause(sums);
    sums->is_paused = is_paused;
}

/* Returns the time of an entry or exit that happens now. */
static uint64_t take_tick(struct sums *sums)
{
    sums->reached = sums->last_call =
        sums->reached > sums->last_call ? sums->reached : sums->last_call + 1;
    account_pause(sums);
    return sums->reached;
}

/* An entry into a throttled call, or from one, must see whether that has ended. */
static void set_match(struct rows *rows, struct row *row)
{
    bool is_plain = row->totals.kind == TOTALS_CALL && row->throttled_at == 0 &&
                    rows->all.items[row->totals.parent].throttled_at == 0;

    row->match = is_plain ? (uint64_t)row->totals.parent << 32 |
                                SPOOL_REGION_CODE(SPOOL_ENTER, row->totals.id)
                          : 0;
}

static void look_up_throttled(struct row *row, const struct throttled_list *from,
                              const struct throttled_list *end)
{
    for (; from != end && totals_is_call(row->totals.kind); from = from->next)
        if (from->throttled.region == row->totals.id)
            row->throttled_at = from->throttled.time;
}

void calls_see_throttled(struct sums *sums)
{
    const struct throttled_list *newest = LOAD(*sums->owner.throttled);

    if (newest == sums->throttled)
        return;
    EACH (row, sums->rows.all) {
        look_up_throttled(row, newest, sums->throttled);
        set_match(&sums->rows, row);
    }
    EACH (path, sums->stack)
        path_in_full(path);
    sums->throttled = newest;
}

static uint32_t add_call_row(struct sums *sums, uint32_t parent, unsigned kind, unsigned variant,
                             uint32_t region)
{
    uint32_t index = rows_add(&sums->rows, parent, kind, variant, region, 0);
    struct row *row = &sums->rows.all.items[index];

    if (index == 0)
        return 0;
    sums->paths++;
    row->depth = sums->rows.all.items[parent].depth + 1;
    look_up_throttled(row, sums->throttled, NULL);
    set_match(&sums->rows, row);
    return index;
}

/* Whether a row is the root region's, a parallel region's or the like, or has none above it. */
static bool is_outermost(const struct rows *rows, uint32_t index)
{
    const struct totals_row *row = &rows->all.items[index].totals;

    return !totals_is_call(row->kind) || !totals_is_call(rows->all.items[row->parent].totals.kind);
}

static uint32_t shared_row(struct sums *sums, uint32_t parent, uint32_t region)
{
    const struct rows *rows = &sums->rows;
    uint32_t index = *rows_slot(rows, parent, TOTALS_SHARED_CALL, 0, region, 0);

    if (index != 0 || sums->paths < MAX_SHARED_PATHS || is_outermost(rows, parent))
        return index ?: add_call_row(sums, parent, TOTALS_SHARED_CALL, 0, region);
    while (!is_outermost(rows, parent))
        parent = rows->all.items[parent].totals.parent;
    return *rows_slot(rows, parent, TOTALS_SHARED_CALL, 1, region, 0)
               ?: add_call_row(sums, parent, TOTALS_SHARED_CALL, 1, region);
}

static uint32_t call_row(struct sums *sums, uint32_t region)
{
    uint32_t parent = top_path(sums)->row;
    const struct row *caller = &sums->rows.all.items[parent];

    if (caller->totals.kind == TOTALS_SHARED_CALL)
        return shared_row(sums, caller->totals.parent, region);

    uint32_t index = *rows_slot(&sums->rows, parent, TOTALS_CALL, 0, region, 0);
    bool is_beyond = sums->paths >= TOTALS_MAX_PATHS || caller->depth >= TOTALS_MAX_DEPTH;

    if (index == 0 && is_beyond && caller->totals.kind == TOTALS_CALL)
        return shared_row(sums, parent, region);
    return index ?: add_call_row(sums, parent, TOTALS_CALL, 0, region);
}

static void push(struct sums *sums, struct open_path path)
{
    sums->rows.has_failed |= !PAGES_RESERVE(sums->stack, sums->stack.count + 1);
    if (!sums->rows.has_failed)
        sums->stack.items[sums->stack.count++] = path;
}

void calls_enter(struct sums *sums, uint32_t region)
{
    bool is_first = sums->last_call == 0;
    uint64_t time = take_tick(sums);

    if (is_first)
        values_see(extent_of(sums), time);

    uint32_t index = call_row(sums, region);
    struct row *row = &sums->rows.all.items[index];
    bool is_plain = row->totals.kind == TOTALS_CALL && row->throttled_at == 0 && sums->calls == 1 &&
                    region != SPOOL_ROOT_REGION;

    row->open += row->totals.kind == TOTALS_SHARED_CALL;
    push(sums,
         (struct open_path){.enter = time,
                            .row = index,
                            .fast_exit = is_plain ? SPOOL_REGION_CODE(SPOOL_LEAVE, region) : 0,
                            .calls = sums->calls});
    sums->calls = 1;
    sums->previous = index;
    sums->has_left = false;
    if (sums->devices.is_used)
        devices_enter(sums);
}

void calls_open_scope(struct sums *sums, uint32_t row, const struct payload *record)
{
    const uint64_t *words = record->data;

    sums->rows.all.items[row].depth =
        sums->rows.all.items[sums->rows.all.items[row].totals.parent].depth;
    push(sums, (struct open_path){.row = row,
                                  .kind = record->kind,
                                  .payload = {words[0], record->size > 8 ? words[1] : 0}});
}

static struct totals_values *nesting_of(struct sums *sums, uint32_t row)
{
    return values_of(sums, rows_find(&sums->rows, row, TOTALS_NESTING, 0, 0, 0));
}

/* The tree does not show how shared calls nest, so what a profile needs of that is summed here. */
static void count_nesting(struct sums *sums, const struct open_path *path, uint64_t ticks)
{
    if (--row_of(sums, path)->open == 0)
        nesting_of(sums, path->row)->ticks += ticks;
    if (row_of(sums, path - 1)->totals.kind == TOTALS_SHARED_CALL)
        nesting_of(sums, path[-1].row)->more += path->calls;
    else
        nesting_of(sums, path->row)->count += path->calls;
}

/* The converter finds a team's members by its instance. */
static void note_instance(struct sums *sums, const struct open_path *scope)
{
    if (scope->kind == THREADS_TEAM_BEGIN)
        values_of(sums, scope->row)->most =
            ((const struct threads_share *)scope->payload)->instance;
}

static void close_top(struct sums *sums)
{
    struct open_path *path = path_in_full(top_path(sums));
    uint64_t ticks = path->children;

    if (is_scope(sums, path)) {
        note_instance(sums, path);
    } else {
        ticks = take_tick(sums) - path->enter;
        values_of(sums, path->row)->ticks += ticks - path->children - path->accounted;
        count_calls(values_of(sums, path->row), path->calls, ticks - path->children);
        if (row_of(sums, path)->totals.kind == TOTALS_SHARED_CALL)
            count_nesting(sums, path, ticks);
        if (sums->mpi.call.depth == sums->stack.count - 1)
            mpi_end_call(sums, path, ticks - path->children);
        if (path->charge != 0)
            io_end_call(sums, path);
        if (sums->devices.is_used)
            devices_leave(sums, ticks);
    }
    sums->previous = path->row;
    sums->has_left = true;
    path[-1].children += ticks;
    sums->stack.count--;
}

void calls_close_to(struct sums *sums, size_t count)
{
    while (sums->stack.count > count)
        close_top(sums);
}

/* All that is open inside the region ends with it. A region that is not open is ignored. */
void calls_leave(struct sums *sums, uint32_t region)
{
    for (size_t at = sums->stack.count - 1; at > 0 && region != SPOOL_ROOT_REGION; at--) {
        const struct totals_row *row = &row_of(sums, &sums->stack.items[at])->totals;

        if (totals_is_call(row->kind) && row->id == region) {
            calls_close_to(sums, at);
            return;
        }
    }
}

/* The fast path does not note when a slice's first call began, so its beginning stands for that. */
static void note_extent(struct sums *sums)
{
    uint64_t last = sums->stack.count > 1 ? sums->reached : sums->last_call;

    if (sums->last_call == 0 || last < sums->slice_begin)
        return;

    struct totals_values *extent = extent_of(sums);

    if (extent->least == UINT64_MAX)
        extent->least = sums->slice_begin;
    values_see(extent, last);
}

void calls_settle(struct sums *sums)
{
    uint64_t inner = 0;

    note_extent(sums);
    account_pause(sums);
    devices_settle(sums);
    for (size_t at = sums->stack.count; at-- > 0;) {
        struct open_path *path = path_in_full(&sums->stack.items[at]);

        inner += path->children;
        if (is_scope(sums, path)) {
            note_instance(sums, path);
            continue;
        }

        uint64_t own = sums->reached - path->enter - inner;

        values_of(sums, path->row)->ticks += own - path->accounted;
        path->accounted = own;
        if (path->charge != 0)
            io_settle_call(sums, path);
        inner = sums->reached - path->enter;
    }
}
