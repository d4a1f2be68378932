#include "tools/tprof/diagnosis/hang/matching.h"

#include "common/base/sort.h"
#include "common/format/channels.h"

static bool fits_tag(const struct unreceived *messages, uint32_t tag)
{
    return tag == NONE || tag == messages->tag ||
           (messages->tag == NONE && tag % TAG_CLASSES == messages->tag_class);
}

static bool is_from(const struct unreceived *messages, uint32_t sender)
{
    return messages->count > 0 && (sender == NONE || sender == messages->sender);
}

static int by_sender(const void *left, const void *right)
{
    const struct unreceived *a = left, *b = right;

    return COMPARE(a->sender, b->sender);
}

static struct unreceived *find(const struct rank_standing *receiver, uint32_t comm, uint32_t sender,
                               uint32_t tag)
{
    size_t low = 0, high = sender != NONE ? receiver->unreceived.count : 0;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (receiver->unreceived.items[middle].sender < sender)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < receiver->unreceived.count; low++) {
        struct unreceived *messages = &receiver->unreceived.items[low];

        if (messages->sender > sender)
            break;
        if (messages->count > 0 && messages->comm == comm && fits_tag(messages, tag))
            return messages;
    }
    return NULL;
}

void match_unfinished(struct standings *standings)
{
    struct rank_standing *ranks = standings->ranks;

    for (uint32_t rank = 0; rank < standings->rank_count; rank++) {
        SORT(ranks[rank].unreceived, by_sender);
        EACH (operation, ranks[rank].operations) {
            if (!is_message(operation) || operation->kind == OPERATION_SEND)
                continue;

            struct unreceived *messages =
                find(&ranks[rank], operation->comm, operation->peer, operation->tag);

            operation->is_matched = messages != NULL;
            if (messages != NULL && operation->kind == OPERATION_RECEIVE)
                messages->count--;
        }
    }
    for (uint32_t rank = 0; rank < standings->rank_count; rank++)
        EACH (send, ranks[rank].operations)
            if (send->kind == OPERATION_SEND)
                send->is_matched = ranks[rank].is_counted && ranks[send->peer].is_counted &&
                                   find(&ranks[send->peer], send->comm, rank, send->tag) == NULL;
}

bool is_known_unmatched(const struct standings *standings, uint32_t rank,
                        const struct operation *operation)
{
    return !operation->is_matched && standings->ranks[rank].is_counted &&
           (operation->peer == NONE || standings->ranks[operation->peer].is_counted);
}

const struct unreceived *near_miss(const struct standings *standings, uint32_t rank,
                                   const struct operation *receive)
{
    const struct unreceived *on_other_comm = NULL;

    EACH (messages, standings->ranks[rank].unreceived) {
        if (!is_from(messages, receive->peer))
            continue;
        if (messages->comm == receive->comm && !fits_tag(messages, receive->tag))
            return messages;
        if (messages->comm != receive->comm && fits_tag(messages, receive->tag))
            on_other_comm = messages;
    }
    return on_other_comm;
}
