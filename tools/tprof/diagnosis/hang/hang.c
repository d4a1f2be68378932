#include "tools/tprof/diagnosis/hang/hang.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/explanation.h"
#include "tools/tprof/diagnosis/hang/own_code.h"
#include "tools/tprof/diagnosis/hang/places.h"
#include "tools/tprof/diagnosis/hang/words.h"
#include "tools/tprof/output/cells.h"
#include "tools/tprof/topics/profile/sampled/callers.h"

#include <math.h>

#define TEXT_PLACES 8

void want_hang(struct trace *trace)
{
    if (!has_standings(trace))
        return;

    struct standings standings = standings_read(trace, NULL, NULL);

    trace_want(trace, &idle_threads_analysis);
    if (has_standstill(&standings))
        trace_want(trace, &last_io_analysis);
    standings_free(&standings);
}

struct hang *find_hang(struct trace *trace)
{
    if (!has_standings(trace))
        return NULL;

    const struct idle_threads *idle = trace_result(trace, &idle_threads_analysis);
    struct standings standings = standings_read(trace, last_sampled_functions(trace), idle->flags);
    struct callers callers = callers_make(trace);

    EACH (thread, standings.threads)
        if (is_in_mpi(thread))
            thread->function = caller_of(&callers, thread->function, thread->site);
    callers_free(&callers);
    return judge(standings,
                 has_standstill(&standings) ? trace_result(trace, &last_io_analysis) : NULL);
}

static json_t *cell_taken(char *text)
{
    json_t *cell = cell_text(*text != '\0' ? text : NULL);

    free(text);
    return cell;
}

static json_t *cell_list(const rank_array *ranks)
{
    struct text text;

    write_list(text_begin(&text), ranks);
    return cell_taken(text_end(&text));
}

/* A collective's absent ranks are the same for all who wait there, and may be many. */
static json_t *cell_awaited(const struct hang *hang, uint32_t thread, json_t **by_party)
{
    const struct need *need = &hang->needs[thread];
    json_t **known = need->awaited.count == 1 ? &by_party[need->awaited.items[0].party] : NULL;

    if (known != NULL && *known != NULL)
        return json_incref(*known);

    rank_array ranks = awaited_ranks(hang, thread);
    json_t *cell =
        ranks.count == 0 && need->awaited.count > 0 ? cell_text("any") : cell_list(&ranks);

    free(ranks.items);
    if (known != NULL)
        *known = json_incref(cell);
    return cell;
}

static void add_threads(struct report *report, const struct hang *hang)
{
    static const struct column COLUMNS[] = {
        {"rank", NULL, UNIT_ID},           {"thread", NULL, UNIT_ID},
        {"state", NULL, UNIT_TEXT},        {"call", NULL, UNIT_TEXT},
        {"site", NULL, UNIT_TEXT},         {"function", NULL, UNIT_TEXT},
        {"waits_for", NULL, UNIT_TEXT},    {"tag", NULL, UNIT_ID},
        {"communicator", NULL, UNIT_TEXT}, {"since_s", NULL, UNIT_SECONDS},
        {"for_s", NULL, UNIT_SECONDS},     {0}};
    const struct trace *trace = hang->standings.trace;
    struct table *table = report_table(report, "standing", NULL, COLUMNS);
    json_t **by_party = xcalloc(hang->parties.all.count, sizeof(json_t *));

    table->not_in_text = true;
    for (uint32_t i = 0; i < hang->standings.threads.count; i++) {
        const struct thread_standing *thread = &hang->standings.threads.items[i];
        const struct operation *first =
            hang->needs[i].awaited.count > 0 ? hang->needs[i].awaited.items[0].operation : NULL;

        TABLE_ADD(
            table, cell_id(thread->rank),
            cell_id(thread->location != NONE ? trace->locations.items[thread->location].thread : 0),
            cell_text(state_key(hang, i)), cell_function(trace, thread->call),
            cell_text(trace_site_text(trace, thread->site)), cell_function(trace, thread->function),
            cell_awaited(hang, i, by_party),
            cell_id(first != NULL && is_message(first) ? first->tag : NONE),
            cell_text(trace_comm_text(trace, first != NULL ? first->comm : NONE)),
            cell_number(thread->since), cell_number(thread->seen - thread->since));
    }
    for (size_t i = 0; i < hang->parties.all.count; i++)
        json_decref(by_party[i]);
    free(by_party);
}

/* `out` is NULL for a place that text leaves out. */
static void add_place(FILE *out, struct table *table, const struct hang *hang,
                      const struct place *place)
{
    const struct thread_standing *first = &hang->standings.threads.items[place->threads.items[0]];
    char *need = place_need_text(hang, place);
    double length = isnan(place->since) ? NAN : fmax(0, first->seen - place->since);
    struct text text;

    write_place(text_begin(&text), hang, place->threads.items[0]);

    char *where = text_end(&text);

    if (out != NULL) {
        fputs("  ", out);
        write_ranks(out, &place->ranks);
        fprintf(out, ": %s", where);
        if (!isnan(place->since))
            fprintf(out, ", since %s (for %s)", in_words(UNIT_SECONDS, place->since).text,
                    in_words(UNIT_SECONDS, length).text);
        if (*need != '\0')
            fprintf(out, "\n      waiting for %s", need);
        fputc('\n', out);
    }
    TABLE_ADD(table, cell_list(&place->ranks), cell_count(place->ranks.count), cell_taken(where),
              cell_taken(need), cell_number(place->since), cell_number(length));
}

static void add_places(struct report *report, const struct hang *hang, const char *title)
{
    static const struct column COLUMNS[] = {{"ranks", NULL, UNIT_TEXT},
                                            {"count", NULL, UNIT_COUNT},
                                            {"place", NULL, UNIT_TEXT},
                                            {"waits_for", NULL, UNIT_TEXT},
                                            {"since_s", NULL, UNIT_SECONDS},
                                            {"for_s", NULL, UNIT_SECONDS},
                                            {0}};
    place_array places = find_places(hang);
    const struct place *odd = hang->verdict != VERDICT_NONE ? odd_place(&places) : NULL;
    struct table *table = report_table(report, "places", title, COLUMNS);
    struct text text;
    FILE *out = text_begin(&text);

    table->not_in_text = true;
    for (size_t i = 0; i < places.count; i++)
        add_place(i < TEXT_PLACES ? out : NULL, table, hang, &places.items[i]);
    if (places.count > TEXT_PLACES)
        fprintf(out, "  ... and %zu more places; --format csv --table places shows all\n",
                places.count - TEXT_PLACES);
    if (odd != NULL)
        fprintf(out, "  Rank %u is the odd one out.\n", odd->ranks.items[0]);

    char *lines = text_end(&text);

    report_drawing(report, lines);
    free(lines);
    report_fact(report, "hang.odd_rank", NULL, UNIT_ID,
                cell_id(odd != NULL ? odd->ranks.items[0] : NONE), NULL);
    places_free(&places);
}

void snapshot_hang(const struct snapshot *snapshot, const struct hang *hang)
{
    static const char *const HEADINGS[] = {[VERDICT_NONE] = "Where the ranks were last seen",
                                           [VERDICT_DEADLOCK] = "Deadlock: where the ranks stand",
                                           [VERDICT_FORSAKEN] = "Hang: where the ranks stand",
                                           [VERDICT_HELD_UP] = "Hang: where the ranks stand",
                                           [VERDICT_STALLED] = "Hang: where the ranks stand"};
    struct report *report = snapshot->report;

    if (hang == NULL)
        return;

    rank_array culprits = ranks_of(hang, &hang->culprits);

    report_heading(report, HEADINGS[hang->verdict]);
    add_places(report, hang, HEADINGS[hang->verdict]);
    add_threads(report, hang);
    report_fact(report, "hang.verdict", NULL, UNIT_TEXT, cell_text(verdict_key(hang->verdict)),
                NULL);
    report_fact(report, "hang.since_s", NULL, UNIT_SECONDS, cell_number(hang->since), NULL);
    report_fact(report, "hang.ranks", NULL, UNIT_TEXT, cell_list(&culprits), NULL);
    free(culprits.items);
}

bool advise_on_hang(struct adviser *adviser, const struct hang *hang)
{
    bool hangs = hang != NULL && hang->verdict != VERDICT_NONE;

    if (hangs)
        *ARRAY_ADD(adviser->list) = explain_hang(hang);
    return hangs;
}
