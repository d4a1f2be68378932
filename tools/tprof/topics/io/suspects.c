#include "tools/tprof/topics/io/suspects.h"

#include "tools/tprof/topics/profile/sampled/callers.h"
#include <math.h>
#include <string.h>

bool is_suspect(const struct io_entry *entry, const void *context)
{
    const struct suspects *suspects = context;

    return suspects->has[entry - suspects->inquiry->entries->items];
}

struct io_groups group_suspects(const struct suspects *suspects, unsigned by)
{
    return io_groups_where(suspects->inquiry->entries, by, is_suspect, suspects);
}

struct suspects no_suspects(const struct inquiry *inquiry)
{
    return (struct suspects){inquiry, .has = xcalloc(inquiry->entries->count, sizeof(bool))};
}

/* The other processes mostly wait for the slowest one, so its time is what there is to gain. */
void weigh_suspects(struct suspects *suspects)
{
    const struct adviser *adviser = suspects->inquiry->adviser;
    struct io_groups all = group_suspects(suspects, 0);

    EACH (only, all.list)
        suspects->sum = io_group_row(&all, only);
    suspects->gain =
        fmin(trace_seconds(adviser->trace, (double)suspects->sum.slowest_ticks), adviser->elapsed);
    io_groups_free(&all);
}

struct suspects find_suspects(const struct inquiry *inquiry, io_filter *test)
{
    struct suspects suspects = no_suspects(inquiry);

    for (size_t i = 0; i < inquiry->entries->count; i++) {
        const struct io_entry *entry = &inquiry->entries->items[i];

        suspects.has[i] =
            !inquiry->is_claimed[i] && !entry->key.is_lower && test(entry, inquiry->adviser->trace);
    }
    weigh_suspects(&suspects);
    return suspects;
}

void claim_suspects(const struct suspects *suspects)
{
    for (size_t i = 0; i < suspects->inquiry->entries->count; i++)
        suspects->inquiry->is_claimed[i] |= suspects->has[i];
}

const char *io_call_name(const struct trace *trace, uint32_t function)
{
    return trace_function_name(trace, function) ?: "I/O";
}

/* Returns " on PATH" for the file on which a group has spent most, with the number of others. */
static char *files_text(const struct trace *trace, const struct io_groups *groups,
                        const struct io_group *of)
{
    struct map index = {0};
    uint64_t *ticks = xcalloc(of->count, sizeof *ticks), most = 0;
    uint32_t worst = NONE;

    for (uint32_t i = 0; i < of->count; i++) {
        const struct io_entry *entry = &groups->entries[groups->order.items[of->first + i]];

        if (entry->key.place.file == NONE || entry->key.is_lower)
            continue;

        uint64_t sum = ticks[map_number(&index, entry->key.place.file)] += entry->ticks;

        worst = sum >= most ? entry->key.place.file : worst;
        most = sum >= most ? sum : most;
    }

    char *text = worst == NONE ? xstrdup("")
                 : index.count == 1
                     ? xasprintf(" on %s", trace->files.items[worst].path)
                     : xasprintf(" on %s and %s other file%s", trace->files.items[worst].path,
                                 in_words(UNIT_COUNT, (double)index.count - 1).text,
                                 plural((uint32_t)index.count - 1));

    map_free(&index);
    free(ticks);
    return text;
}

struct culprit find_culprit(const struct suspects *suspects)
{
    const struct adviser *adviser = suspects->inquiry->adviser;
    struct io_groups lines = group_suspects(suspects, IO_BY_CALLER | IO_BY_CALL);
    struct culprit culprit = {.row = io_group_row(&lines, lines.list.items)};
    const struct io_key *place = &culprit.row.key;
    uint32_t caller = caller_of(adviser->callers, place->caller, place->site);
    const char *site = trace_site_text(adviser->trace, place->site);
    char *files = files_text(adviser->trace, &lines, lines.list.items);

    culprit.function = caller != NONE ? caller : place->call;
    culprit.text = xasprintf("%s%s%s%s%s%s%s", caller != NONE ? label_of(adviser, caller) : "",
                             caller != NONE ? " > " : "", io_call_name(adviser->trace, place->call),
                             site != NULL ? " (" : "", site != NULL ? basename(site) : "",
                             site != NULL ? ")" : "", files);
    free(files);
    io_groups_free(&lines);
    return culprit;
}

void blame(const struct suspects *suspects, struct culprit *culprit, const char *kind, char *text)
{
    *ARRAY_ADD(suspects->inquiry->adviser->list) = (struct advice){
        .kind = kind,
        .command = "io",
        .gain = suspects->gain,
        .function = culprit->function,
        .call = trace_function_name(suspects->inquiry->adviser->trace, culprit->row.key.call),
        .site = culprit->row.key.site,
        .rank = NONE,
        .text = text};
    claim_suspects(suspects);
    free(culprit->text);
}

bool are_worth_advice(const struct suspects *suspects, double share)
{
    return is_worth_advice(suspects->inquiry->adviser, suspects->gain, share);
}
