/* Advice on the time in MPI that is not waiting: tiny messages, slow transfers and other calls. */
#include "tools/tprof/diagnosis/advice/sources.h"
#include "tools/tprof/diagnosis/waits/roles.h"

#include <string.h>

/* Fewer tiny messages than this for each rank get no advice. */
#define MANY_MESSAGES 1000
/* A call that each rank makes less often than this is not made too often. */
#define MANY_CALLS 10

/* In a flood of messages, chained waiting is only a symptom. */
static void drop_chain(struct adviser *adviser)
{
    if (strcmp(adviser->list.items[0].kind, "dependencies") == 0) {
        free(adviser->list.items[0].text);
        adviser->list.items[0] = adviser->list.items[--adviser->list.count];
    }
}

static void advise_on_messages(struct adviser *adviser, bool are_known)
{
    const struct place *tiniest = NULL, *slowest = NULL;
    double tiny_time = 0, tiny_messages = 0, transfer_time = 0;

    EACH (place, waits_of(adviser)->places) {
        tiny_time += mean_seconds(adviser, (double)place->tiny_time);
        tiny_messages += (double)place->tiny_messages;
        transfer_time += mean_seconds(adviser, (double)place->transfer_time);
        tiniest = tiniest == NULL || place->tiny_time > tiniest->tiny_time ? place : tiniest;
        slowest =
            slowest == NULL || place->transfer_time > slowest->transfer_time ? place : slowest;
    }
    if (tiniest != NULL && tiny_messages >= (double)MANY_MESSAGES * adviser->ranks &&
        is_worth_advice(adviser, tiny_time, MINOR_SHARE)) {
        char *where = place_text(adviser, tiniest);

        advise_on_place(
            adviser, tiniest, "tiny_messages", "mpi", tiny_time, NONE,
            xasprintf("Many tiny messages: %s carry less than 1 KiB each, and cost most in %s. "
                      "Gather them into fewer, larger ones.",
                      in_words(UNIT_COUNT, tiny_messages).text, where));
        drop_chain(adviser);
        free(where);
    }
    if (slowest != NULL && are_known && is_worth_advice(adviser, transfer_time, MAJOR_SHARE)) {
        char *where = place_text(adviser, slowest);

        advise_on_place(
            adviser, slowest, "transfer", "mpi", transfer_time, NONE,
            xasprintf(
                "Slow transfers: apart from waiting, moving data takes long, most of all in %s. "
                "Send less, or overlap it with work.",
                where));
        free(where);
    }
}

static const char *remedy_for(const struct adviser *adviser, const struct place *place)
{
    const struct trace *trace = adviser->trace;
    const char *name = trace->functions.items[place_function(trace, place)].name;

    return (double)place->calls >= (double)MANY_CALLS * adviser->ranks ||
                   role_of(name).flags & ROLE_POLL
               ? "Call it less often."
               : "It is called only a few times, so look for what makes it slow.";
}

static void advise_on_other_calls(struct adviser *adviser)
{
    EACH (place, waits_of(adviser)->places) {
        double seconds = mean_seconds(adviser, (double)place->other_time);

        if (place->waits_for_files || !is_worth_advice(adviser, seconds, MAJOR_SHARE))
            continue;

        char *where = place_text(adviser, place);

        advise_on_place(adviser, place, "mpi_call", "mpi", seconds, NONE,
                        xasprintf("Long in MPI: ranks stay in %s, apart from any waiting that "
                                  "was found. %s",
                                  where, remedy_for(adviser, place)));
        free(where);
    }
}

void advise_on_mpi_costs(struct adviser *adviser, bool are_known)
{
    advise_on_messages(adviser, are_known);
    if (are_known)
        advise_on_other_calls(adviser);
}
