#include "common/sums/slots.h"

#include "common/base/pages.h"
#include "common/base/sort.h"

#define FIRST_SLOTS 64

static size_t home_of(const struct slots *slots, uint64_t key, uint32_t key_rest)
{
    uint64_t hash = (key ^ key >> 29 ^ (uint64_t)key_rest << 17) * UINT64_C(0x9e3779b97f4a7c15);

    return hash >> 32 & (slots->all.count - 1);
}

static struct slot *slot_for(const struct slots *slots, uint64_t key, uint32_t key_rest)
{
    for (size_t at = home_of(slots, key, key_rest);; at++) {
        struct slot *slot = &slots->all.items[at & (slots->all.count - 1)];

        if (!slot->is_used || (slot->key == key && slot->key_rest == key_rest))
            return slot;
    }
}

struct slot *slots_get(const struct slots *slots, uint64_t key, uint32_t key_rest)
{
    struct slot *slot = slots->used > 0 ? slot_for(slots, key, key_rest) : NULL;

    return slot != NULL && slot->is_used ? slot : NULL;
}

static bool double_slots(struct slots *slots)
{
    struct slots larger = {.all.count = 2 * slots->all.count ?: FIRST_SLOTS, .used = slots->used};

    if (!PAGES_RESERVE(larger.all, larger.all.count))
        return false;
    EACH (slot, slots->all)
        if (slot->is_used)
            *slot_for(&larger, slot->key, slot->key_rest) = *slot;
    slots_free(slots);
    *slots = larger;
    return true;
}

struct slot *slots_put(struct slots *slots, uint64_t key, uint32_t key_rest)
{
    if (2 * slots->used >= slots->all.count && !double_slots(slots))
        return NULL;

    struct slot *slot = slot_for(slots, key, key_rest);

    if (!slot->is_used) {
        *slot = (struct slot){key, key_rest, true, {0}};
        slots->used++;
    }
    return slot;
}

/* Each later slot of the same run moves into the hole, unless that lies before its home. */
void slots_remove(struct slots *slots, struct slot *slot)
{
    struct slot *all = slots->all.items;
    size_t mask = slots->all.count - 1, hole = (size_t)(slot - all);

    for (size_t at = (hole + 1) & mask; all[at].is_used; at = (at + 1) & mask) {
        if (((at - home_of(slots, all[at].key, all[at].key_rest)) & mask) >= ((at - hole) & mask)) {
            all[hole] = all[at];
            hole = at;
        }
    }
    all[hole].is_used = false;
    slots->used--;
}

void slots_remove_below(struct slots *slots, uint64_t key)
{
    EACH (slot, slots->all)
        while (slot->is_used && slot->key < key)
            slots_remove(slots, slot);
}

void slots_free(struct slots *slots)
{
    PAGES_FREE(slots->all);
}
