/* A hash table in pages (pages.h), for what the sums must remember from one event to a later one:
 * the requests that are pending, and the counts of messages. */
#ifndef TPROF_SUMS_SLOTS_H
#define TPROF_SUMS_SLOTS_H
#include "common/base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

struct slot {
    uint64_t key;
    uint32_t key_rest, is_used;
    uint64_t value[4];
};

/* A table of all zeros is empty. EACH over `all` also meets the slots that are not used. */
struct slots {
    ARRAY(struct slot) all;
    size_t used;
};

/* Returns NULL if the key is absent. */
struct slot *slots_get(const struct slots *slots, uint64_t key, uint32_t key_rest);

/* Adds the key, with a value of zeros, if it is absent. Returns NULL if there is no memory. */
struct slot *slots_put(struct slots *slots, uint64_t key, uint32_t key_rest);

/* Other slots may move. */
void slots_remove(struct slots *slots, struct slot *slot);

void slots_remove_below(struct slots *slots, uint64_t key);
void slots_free(struct slots *slots);

#endif
