#include "tools/tprof/diagnosis/hang/words.h"

#include "common/base/sort.h"

#include <string.h>

#define MAX_RANGES 8
#define MAX_AWAITED 3

FILE *text_begin(struct text *text)
{
    text->out = open_memstream(&text->bytes, &text->size);
    if (text->out == NULL)
        abort();
    return text->out;
}

char *text_end(struct text *text)
{
    fclose(text->out);
    return text->bytes;
}

void write_list(FILE *out, const rank_array *ranks)
{
    size_t first = 0;

    for (int ranges = 0; first < ranks->count && ranges < MAX_RANGES; ranges++) {
        size_t last = first;

        while (last + 1 < ranks->count && ranks->items[last + 1] == ranks->items[last] + 1)
            last++;
        fprintf(out, first > 0 ? ",%u" : "%u", ranks->items[first]);
        if (last > first)
            fprintf(out, "-%u", ranks->items[last]);
        first = last + 1;
    }
    if (first < ranks->count)
        fprintf(out, " and %zu more", ranks->count - first);
}

void write_ranks(FILE *out, const rank_array *ranks)
{
    fputs(ranks->count == 1 ? "rank " : "ranks ", out);
    write_list(out, ranks);
}

rank_array ranks_of(const struct hang *hang, const rank_array *threads)
{
    rank_array ranks = {0};

    EACH (thread, *threads)
        *ARRAY_ADD(ranks) = hang->standings.threads.items[*thread].rank;
    sort_ranks(&ranks);
    return ranks;
}

rank_array awaited_ranks(const struct hang *hang, uint32_t thread)
{
    rank_array ranks = {0};
    bool has_collective = false;

    EACH (awaited, hang->needs[thread].awaited) {
        bool is_collective = awaited->operation == NULL || !is_message(awaited->operation);

        if (is_collective ? !has_collective : awaited->operation->peer != NONE)
            EACH (rank, hang->parties.all.items[awaited->party].ranks)
                *ARRAY_ADD(ranks) = *rank;
        has_collective |= is_collective;
    }
    sort_ranks(&ranks);
    return ranks;
}

static void write_call(FILE *out, const struct trace *trace, const struct thread_standing *thread)
{
    const char *site = trace_site_text(trace, thread->site);

    fputs(thread->call != NONE ? trace->functions.items[thread->call].name : "MPI", out);
    if (site != NULL)
        fprintf(out, " at %s", strrchr(site, '/') != NULL ? strrchr(site, '/') + 1 : site);
}

static void write_own_code(FILE *out, const struct trace *trace,
                           const struct thread_standing *thread)
{
    fprintf(out, "in %s",
            thread->function != NONE ? trace->functions.items[thread->function].name
                                     : "its own code");
    if (thread->call != NONE) {
        fputs(", after ", out);
        write_call(out, trace, thread);
    } else {
        fputs(", on a thread that has not called MPI yet", out);
    }
}

void write_place(FILE *out, const struct hang *hang, uint32_t index)
{
    const struct trace *trace = hang->standings.trace;
    const struct thread_standing *thread = &hang->standings.threads.items[index];
    const struct rank_standing *rank = &hang->standings.ranks[thread->rank];

    if (rank->fate == FATE_EXITED) {
        fputs("exited", out);
        return;
    }
    if (rank->fate == FATE_CRASHED)
        fprintf(out, "crashed (%s) ", strsignal(rank->signal));
    else if (rank->fate == FATE_DIED)
        fputs("dead ", out);
    if (thread->state == STANDING_UNKNOWN) {
        fputs("not recorded", out);
    } else if (thread->state == STANDING_OUTSIDE) {
        write_own_code(out, trace, thread);
    } else {
        fputs(thread->state == STANDING_POLLING ? "polling with " : "in ", out);
        write_call(out, trace, thread);
        /* A site without a line is an offset in its function. */
        if (thread->function != NONE &&
            (thread->site == NONE || trace->sites.items[thread->site].line > 0))
            fprintf(out, " (%s)", trace->functions.items[thread->function].name);
    }
}

static void write_message(FILE *out, const struct operation *operation, const char *peers)
{
    bool is_send = operation->kind == OPERATION_SEND;

    fputs(is_send ? "" : "a message from ", out);
    if (operation->peer == NONE)
        fputs("any rank", out);
    else if (peers != NULL)
        fputs(peers, out);
    else
        fprintf(out, "rank %u", operation->peer);
    if (operation->tag == NONE)
        fputs(" with any tag", out);
    else
        fprintf(out, is_send ? " to receive tag %u" : " with tag %u", operation->tag);
}

void write_awaited(FILE *out, const struct hang *hang, const struct awaited *awaited,
                   const char *peers)
{
    const struct operation *operation = awaited->operation;

    if (operation != NULL && is_message(operation)) {
        write_message(out, operation, peers);
    } else {
        const struct party *party = &hang->parties.all.items[awaited->party];

        write_ranks(out, &party->ranks);
        fputs(party->has_posters ? " to move a collective forward" : " to join", out);
    }
    if (operation != NULL)
        fprintf(out, " on %s", trace_comm_text(hang->standings.trace, operation->comm));
}

void write_need(FILE *out, const struct hang *hang, uint32_t thread)
{
    const struct need *need = &hang->needs[thread];
    const char *word = need->needs_all ? "and" : "or";

    for (size_t i = 0; i < need->awaited.count && i < MAX_AWAITED; i++) {
        if (i > 0)
            fprintf(out, ", %s ", word);
        write_awaited(out, hang, &need->awaited.items[i], NULL);
    }
    if (need->awaited.count > MAX_AWAITED)
        fprintf(out, ", %s %zu more", word, need->awaited.count - MAX_AWAITED);
}

const char *state_key(const struct hang *hang, uint32_t index)
{
    static const char *const FATES[] = {
        [FATE_FINALIZING] = "finalizing", [FATE_FINALIZED] = "finalized",
        [FATE_EXITED] = "exited",         [FATE_DIED] = "died",
        [FATE_ABORTED] = "aborted",       [FATE_CRASHED] = "crashed"};
    const struct thread_standing *thread = &hang->standings.threads.items[index];
    const struct rank_standing *rank = &hang->standings.ranks[thread->rank];

    if (is_finished(rank))
        return FATES[rank->fate];
    if (!is_in_mpi(thread))
        return thread->state == STANDING_OUTSIDE ? "own_code" : "unknown";
    if (thread->state == STANDING_POLLING)
        return "polling";
    return hang->needs[index].awaited.count > 0 ? "waiting" : "in_mpi";
}
