/* Each fault is looked for among the calls that no earlier one has claimed, so that no time is
 * promised twice. */
#include "tools/tprof/topics/io/advice.h"

#include "tools/tprof/topics/io/analysis.h"
#include "tools/tprof/topics/io/suspects.h"

#include <math.h>
#include <string.h>

/* Fewer small requests than this, on all ranks together, get no advice. */
#define MANY_REQUESTS 100
/* A process that syncs or opens its files this often does it at every step. */
#define REPEATED 10
/* A call of MPI-IO is split if it becomes this many requests, whose mean size is below that. */
#define SPLIT_PIECES 8
#define SPLIT_BYTES (64 << 10)
/* It is sieved if the layer below moves this many times its bytes. */
#define SIEVED_FACTOR 3
/* A few metadata calls get advice only from this many seconds on: the first MPI_File_open spends
 * milliseconds on loading the library's parts. */
#define SLOW_METADATA_SECONDS 0.1
#define NAMED_CALLS 3

static bool are_repeated(const struct suspects *suspects)
{
    return io_calls(&suspects->sum.totals) >= (uint64_t)REPEATED * suspects->sum.processes;
}

/* What MPI-IO makes of a call */

static bool is_mpi_transfer(const struct io_entry *entry, const void *unused)
{
    (void)unused;
    return entry->key.layer != NULL && strcmp(entry->key.layer, "MPI-IO") == 0 &&
           entry->key.activity < IO_DIRECTIONS;
}

static bool is_collective(const struct trace *trace, const struct io_row *line)
{
    const char *name = io_call_name(trace, line->key.call);

    return strstr(name, "_all") != NULL || strstr(name, "_ordered") != NULL;
}

/* In a collective call one rank may move the data of others, so all of them must be in view. */
static bool is_sieved(const struct adviser *adviser, const struct io_row *line)
{
    return io_both(line->totals.lower.bytes) > SIEVED_FACTOR * io_both(line->totals.bytes) &&
           io_both(line->totals.bytes) > 0 &&
           (adviser->ranks >= adviser->trace->rank_count || !is_collective(adviser->trace, line));
}

static bool is_split(const struct adviser *adviser, const struct io_row *line)
{
    uint64_t pieces = io_both(line->totals.lower.calls);

    (void)adviser;
    return io_both(line->totals.calls) > 0 &&
           pieces >= SPLIT_PIECES * io_both(line->totals.calls) &&
           io_both(line->totals.lower.bytes) < pieces * SPLIT_BYTES;
}

/* The unclaimed reads and writes of MPI-IO, in both layers, of the lines that pass `test`. */
static struct suspects find_lines(const struct inquiry *inquiry,
                                  bool (*test)(const struct adviser *, const struct io_row *))
{
    struct suspects suspects = no_suspects(inquiry);
    struct io_groups lines =
        io_groups_where(inquiry->entries, IO_BY_CALLER | IO_BY_CALL, is_mpi_transfer, NULL);

    EACH (line, lines.list) {
        struct io_row row = io_group_row(&lines, line);
        bool has_fault = test(inquiry->adviser, &row);

        for (uint32_t i = 0; has_fault && i < line->count; i++) {
            uint32_t entry = lines.order.items[line->first + i];

            suspects.has[entry] = !inquiry->is_claimed[entry];
        }
    }
    io_groups_free(&lines);
    weigh_suspects(&suspects);
    return suspects;
}

static bool mostly_writes(const struct io_row *row)
{
    return row->totals.bytes[IO_WRITING] >= row->totals.bytes[IO_READING];
}

/* What mends a layout with holes, to free. */
static char *layout_remedy(const struct trace *trace, const struct io_row *line)
{
    const char *name = io_call_name(trace, line->key.call);
    bool writes = mostly_writes(line);

    if (trace->rank_count == 1)
        return xstrdup("Lay the data out contiguously in the file.");
    if (is_collective(trace, line))
        return xasprintf("Give each rank a contiguous part of the file, or have the library join "
                         "the ranks' parts: with the hint romio_cb_%s=enable for ROMIO, or "
                         "--mca fcoll vulcan for Open MPI.",
                         writes ? "write" : "read");
    if (strstr(name, "_shared") != NULL)
        name = writes ? "MPI_File_write" : "MPI_File_read";
    return xasprintf("Use the collective %s_all, in which the library can join the ranks' parts, "
                     "or give each rank a contiguous part of the file.",
                     name);
}

static void advise_on_sieving(const struct inquiry *inquiry)
{
    struct suspects sieved = find_lines(inquiry, is_sieved);

    if (are_worth_advice(&sieved, MINOR_SHARE)) {
        struct culprit culprit = find_culprit(&sieved);
        const struct io_totals *line = &culprit.row.totals;
        char *remedy = layout_remedy(inquiry->adviser->trace, &culprit.row);

        blame(
            &sieved, &culprit, "file_sieving",
            xasprintf("Data sieving: to %s %s in %s, the MPI library %s %s, since it includes the "
                      "holes in the file's view. %s",
                      mostly_writes(&culprit.row) ? "write" : "read",
                      in_words(UNIT_BYTES, (double)io_both(line->bytes)).text, culprit.text,
                      mostly_writes(&culprit.row) ? "read and wrote" : "read",
                      in_words(UNIT_BYTES, (double)io_both(line->lower.bytes)).text, remedy));
        free(remedy);
    }
    free(sieved.has);
}

static void advise_on_splitting(const struct inquiry *inquiry)
{
    struct suspects split = find_lines(inquiry, is_split);

    if (io_both(split.sum.totals.lower.calls) >= MANY_REQUESTS &&
        are_worth_advice(&split, MINOR_SHARE)) {
        struct culprit culprit = find_culprit(&split);
        const struct io_totals *line = &culprit.row.totals;
        double pieces = (double)io_both(line->lower.calls);
        char *remedy = layout_remedy(inquiry->adviser->trace, &culprit.row);

        blame(&split, &culprit, "file_pieces",
              xasprintf("Scattered file access: %s %s%s in %s became %s requests of %s on "
                        "average. %s",
                        in_words(UNIT_COUNT, (double)io_both(line->calls)).text,
                        mostly_writes(&culprit.row) ? "write" : "read",
                        io_both(line->calls) == 1 ? "" : "s", culprit.text,
                        in_words(UNIT_COUNT, pieces).text,
                        in_words(UNIT_BYTES, (double)io_both(line->lower.bytes) / pieces).text,
                        remedy));
        free(remedy);
    }
    free(split.has);
}

/* The program's own calls */

/* Unlike fflush, such a call waits for the disk. */
static bool is_sync(const struct io_entry *entry, const void *trace)
{
    return entry->key.activity == IO_FLUSHING &&
           strstr(io_call_name(trace, entry->key.place.call), "sync") != NULL;
}

static void advise_on_syncs(const struct inquiry *inquiry)
{
    struct suspects syncs = find_suspects(inquiry, is_sync);
    uint64_t calls = syncs.sum.totals.calls[IO_FLUSHING];

    if (are_repeated(&syncs) &&
        are_worth_advice(&syncs, calls >= MANY_REQUESTS ? MINOR_SHARE : MAJOR_SHARE)) {
        struct culprit culprit = find_culprit(&syncs);

        blame(&syncs, &culprit, "file_sync",
              xasprintf("Frequent syncs: %s calls wait for the disk, and cost most in %s. Sync "
                        "only where the data must survive a crash, as at the end of a checkpoint.",
                        in_words(UNIT_COUNT, (double)calls).text, culprit.text));
    }
    free(syncs.has);
}

static bool is_small(const struct io_entry *entry, const void *unused)
{
    (void)unused;
    return entry->key.small_direction >= 0;
}

static void advise_on_tiny_requests(const struct inquiry *inquiry)
{
    struct suspects small = find_suspects(inquiry, is_small);
    const struct io_totals *all = &small.sum.totals;
    bool writes = all->small_ticks[IO_WRITING] >= all->small_ticks[IO_READING];
    double calls = (double)all->small_calls[writes ? IO_WRITING : IO_READING];
    double bytes = (double)all->small_bytes[writes ? IO_WRITING : IO_READING];

    if (calls >= MANY_REQUESTS && are_worth_advice(&small, MINOR_SHARE)) {
        struct culprit culprit = find_culprit(&small);

        blame(&small, &culprit, writes ? "tiny_writes" : "tiny_reads",
              xasprintf("Many tiny %s: %s requests of %s on average, which cost most in %s. "
                        "Buffer them into larger ones.",
                        writes ? "writes" : "reads", in_words(UNIT_COUNT, calls).text,
                        in_words(UNIT_BYTES, bytes / calls).text, culprit.text));
    }
    /* Whatever makes a few small requests slow, it is not their data. */
    claim_suspects(&small);
    free(small.has);
}

static bool is_metadata(const struct io_entry *entry, const void *unused)
{
    (void)unused;
    return entry->key.activity >= IO_OPENING;
}

/* The dearest calls, as in "open (400 times), stat (400) and close (400)", to free. */
static char *calls_text(const struct suspects *suspects, bool *has_views)
{
    const struct trace *trace = suspects->inquiry->adviser->trace;
    struct io_groups calls = group_suspects(suspects, IO_BY_CALL);
    size_t named = calls.list.count < NAMED_CALLS ? calls.list.count : NAMED_CALLS;
    char *text = xstrdup("");

    for (size_t i = 0; i < calls.list.count; i++) {
        struct io_row row = io_group_row(&calls, &calls.list.items[i]);
        const char *name = io_call_name(trace, row.key.call);
        uint64_t count = io_calls(&row.totals);
        char *earlier = text;

        *has_views |=
            strcmp(name, "MPI_File_set_view") == 0 && count >= (uint64_t)REPEATED * row.processes;
        if (i >= named)
            continue;
        text = xasprintf("%s%s%s of %s", earlier,
                         i == 0          ? ""
                         : i + 1 < named ? ", "
                                         : " and ",
                         in_words(UNIT_COUNT, (double)count).text, name);
        free(earlier);
    }
    io_groups_free(&calls);
    return text;
}

static bool is_opening(const struct io_entry *entry, const void *suspects)
{
    return entry->key.activity == IO_OPENING && is_suspect(entry, suspects);
}

/* Whether most openings are those of a file that the same process has had open before. */
static bool reopens(const struct suspects *metadata)
{
    struct io_groups files = io_groups_where(metadata->inquiry->entries, IO_BY_FILE | IO_BY_PROCESS,
                                             is_opening, metadata);
    bool does = metadata->sum.totals.calls[IO_OPENING] > 2 * files.list.count;

    io_groups_free(&files);
    return does;
}

static const char *metadata_remedy(const struct suspects *metadata, const struct io_row *worst,
                                   bool has_views)
{
    const char *name = io_call_name(metadata->inquiry->adviser->trace, worst->key.call);
    bool is_of_opening = worst->totals.calls[IO_OPENING] > 0 || strstr(name, "close") != NULL ||
                         strcmp(name, "MPI_File_set_view") == 0;

    if (is_of_opening && reopens(metadata))
        return has_views ? "Open the file and set its view once, and give each step an offset."
                         : "Open each file once, and keep it open.";
    if (has_views && strcmp(name, "MPI_File_set_view") == 0)
        return "Set the view once, and give each step an offset.";
    if (!are_repeated(metadata))
        return "These few calls are slow: see whether the file system is busy, or whether they "
               "wait for a lock or for earlier writes.";
    return "Use fewer files, keep them open, and ask about each only once.";
}

static void advise_on_metadata(const struct suspects *metadata)
{
    struct culprit culprit = find_culprit(metadata);
    bool has_views = false;
    char *calls = calls_text(metadata, &has_views);

    blame(metadata, &culprit, "file_metadata",
          xasprintf("Metadata calls, which move no data, take long: %s. They cost most in %s. %s",
                    calls, culprit.text, metadata_remedy(metadata, &culprit.row, has_views)));
    free(calls);
}

static bool moves_data(const struct io_entry *entry, const void *unused)
{
    return !is_metadata(entry, unused);
}

static void advise_on_data(const struct suspects *data)
{
    struct culprit culprit = find_culprit(data);

    blame(
        data, &culprit, "file_io",
        xasprintf("Slow file I/O, most of all in %s. Move less data, or use a faster file system.",
                  culprit.text));
}

/* If the rest is much, its larger part gets advice, and so does a part that is much by itself. */
static void advise_on_rest(const struct inquiry *inquiry)
{
    struct suspects data = find_suspects(inquiry, moves_data);
    struct suspects metadata = find_suspects(inquiry, is_metadata);

    if (!are_repeated(&metadata) && metadata.gain < SLOW_METADATA_SECONDS)
        metadata.gain = 0;
    if (is_worth_advice(inquiry->adviser, data.gain + metadata.gain, MAJOR_SHARE)) {
        if (metadata.gain > data.gain || are_worth_advice(&metadata, MAJOR_SHARE))
            advise_on_metadata(&metadata);
        if (data.gain >= metadata.gain || are_worth_advice(&data, MAJOR_SHARE))
            advise_on_data(&data);
    }
    free(data.has);
    free(metadata.has);
}

/* Returns a copy of the entries, in which the calls of a function share what is left of their time
 * without their waits for other ranks. */
static io_entries without_waits(const struct adviser *adviser, const io_entries *all)
{
    struct call_time {
        double all, waited;
    } *times = xcalloc(adviser->file_waits.count, sizeof *times);
    io_entries own = {xmemdup(all->items, all->count * sizeof *all->items), all->count, all->count};
    struct map index = {0};

    EACH (wait, adviser->file_waits)
        times[map_number(&index, map_key(wait->process, wait->function))].waited +=
            (double)wait->ticks;
    EACH (entry, own) {
        uint32_t call = map_get(&index, map_key(entry->key.place.process, entry->key.place.call));

        if (call != NONE && !entry->key.is_lower)
            times[call].all += (double)entry->ticks;
    }
    EACH (entry, own) {
        uint32_t call = map_get(&index, map_key(entry->key.place.process, entry->key.place.call));

        if (call != NONE && !entry->key.is_lower && entry->ticks > 0)
            entry->ticks = (uint64_t)((double)entry->ticks *
                                      fmax(0, 1 - times[call].waited / times[call].all));
    }
    map_free(&index);
    free(times);
    return own;
}

void advise_on_files(struct adviser *adviser)
{
    const struct io_result *io = trace_result(adviser->trace, &io_analysis);

    if (!is_worth_advice(adviser, trace_seconds(adviser->trace, (double)io_ticks(&io->all)),
                         MINOR_SHARE))
        return;

    io_entries entries =
        adviser->file_waits.count > 0 ? without_waits(adviser, &io->entries) : io->entries;
    struct inquiry inquiry = {adviser, &entries, xcalloc(io->entries.count, sizeof(bool))};

    advise_on_sieving(&inquiry);
    advise_on_splitting(&inquiry);
    advise_on_syncs(&inquiry);
    advise_on_tiny_requests(&inquiry);
    advise_on_rest(&inquiry);
    free(inquiry.is_claimed);
    if (adviser->file_waits.count > 0)
        free(entries.items);
}
