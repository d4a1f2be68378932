#include "tools/tprof/diagnosis/hang/places.h"

#include "common/base/sort.h"
#include "tools/tprof/diagnosis/hang/words.h"

#include <math.h>

struct place_key {
    uint32_t fate, signal, state, call, site, function;
    uint32_t kind, comm, party, is_wildcard; /* of the first thing that they wait for */
};

static const struct awaited *first_awaited(const struct hang *hang, uint32_t thread)
{
    return hang->needs[thread].awaited.count > 0 ? hang->needs[thread].awaited.items : NULL;
}

static struct place_key key_of(const struct hang *hang, uint32_t index)
{
    const struct thread_standing *thread = &hang->standings.threads.items[index];
    const struct rank_standing *rank = &hang->standings.ranks[thread->rank];
    const struct awaited *awaited = first_awaited(hang, index);
    const struct operation *operation = awaited != NULL ? awaited->operation : NULL;
    bool is_of_message = operation != NULL && is_message(operation);

    return (struct place_key){rank->fate,
                              rank->fate == FATE_CRASHED ? rank->signal : 0,
                              thread->state,
                              thread->call,
                              thread->site,
                              thread->function,
                              operation != NULL ? operation->kind : NONE,
                              operation != NULL ? operation->comm : NONE,
                              awaited != NULL && !is_of_message ? awaited->party : NONE,
                              is_of_message && operation->peer == NONE};
}

static int by_interest(const void *left, const void *right)
{
    const struct place *a = left, *b = right;

    return COMPARE(b->has_culprit, a->has_culprit)
               ?: COMPARE(a->ranks.count, b->ranks.count)
               ?: COMPARE(a->threads.items[0], b->threads.items[0]);
}

place_array find_places(const struct hang *hang)
{
    place_array places = {0};
    struct intern index = {0};
    size_t next_culprit = 0;

    for (uint32_t i = 0; i < hang->standings.threads.count; i++) {
        struct place_key key = key_of(hang, i);
        uint32_t at = intern(&index, &key, sizeof key, NULL);

        while (places.count <= at)
            *ARRAY_ADD(places) = (struct place){.since = NAN};

        struct place *place = &places.items[at];

        *ARRAY_ADD(place->threads) = i;
        place->since = fmax(place->since, hang->standings.threads.items[i].since);
        if (next_culprit < hang->culprits.count && hang->culprits.items[next_culprit] == i) {
            place->has_culprit = true;
            next_culprit++;
        }
    }
    EACH (place, places)
        place->ranks = ranks_of(hang, &place->threads);
    SORT(places, by_interest);
    intern_free(&index);
    return places;
}

void places_free(place_array *places)
{
    EACH (place, *places) {
        free(place->threads.items);
        free(place->ranks.items);
    }
    free(places->items);
}

const struct place *odd_place(const place_array *places)
{
    const struct place *odd = NULL;

    EACH (place, *places) {
        if (place->ranks.count == 1 && odd != NULL)
            return NULL;
        if (place->ranks.count == 1)
            odd = place;
    }
    return places->count > 1 ? odd : NULL;
}

/* "rank+1" if the ranks wait for those at one distance, counted round the world; else their list.
 */
static char *peers_text(const struct hang *hang, const struct place *place)
{
    uint32_t size = hang->standings.rank_count, distance = NONE;
    rank_array peers = {0};
    bool is_regular = true;
    struct text text;

    EACH (thread, place->threads) {
        uint32_t peer = first_awaited(hang, *thread)->operation->peer;
        uint32_t own = (peer + size - hang->standings.threads.items[*thread].rank) % size;

        is_regular &= distance == NONE || own == distance;
        distance = own;
        *ARRAY_ADD(peers) = peer;
    }
    sort_ranks(&peers);
    text_begin(&text);
    if (peers.count > 1 && is_regular) {
        fprintf(text.out, "rank%+lld",
                distance <= size / 2 ? (long long)distance : (long long)distance - size);
    } else {
        fputs(peers.count > 1 ? "one of " : "", text.out);
        write_ranks(text.out, &peers);
    }
    free(peers.items);
    return text_end(&text);
}

static bool have_one_tag(const struct hang *hang, const struct place *place)
{
    EACH (thread, place->threads)
        if (first_awaited(hang, *thread)->operation->tag !=
            first_awaited(hang, place->threads.items[0])->operation->tag)
            return false;
    return true;
}

static bool await_several(const struct hang *hang, const struct place *place)
{
    EACH (thread, place->threads)
        if (hang->needs[*thread].awaited.count > 1)
            return true;
    return false;
}

char *place_need_text(const struct hang *hang, const struct place *place)
{
    uint32_t first = place->threads.items[0];
    const struct awaited *awaited = first_awaited(hang, first);
    bool is_of_message =
        awaited != NULL && awaited->operation != NULL && is_message(awaited->operation);
    struct text text;

    text_begin(&text);
    if (place->threads.count == 1 || awaited == NULL) {
        write_need(text.out, hang, first);
    } else if (is_of_message && (await_several(hang, place) || !have_one_tag(hang, place))) {
        write_need(text.out, hang, first);
        fprintf(text.out, " (rank %u; the others differ)", place->ranks.items[0]);
    } else {
        char *peers =
            is_of_message && awaited->operation->peer != NONE ? peers_text(hang, place) : NULL;

        write_awaited(text.out, hang, awaited, peers);
        free(peers);
    }
    return text_end(&text);
}
