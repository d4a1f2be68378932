#include "memory/heap.h"

#define INDEX_SLOTS (2 * MAX_STACKS)

uint64_t stack_hash(const struct call_stack *stack)
{
    uint64_t hash = stack->depth;

    for (uint32_t i = 0; i < stack->depth; i++)
        hash = ((hash << 23 | hash >> 41) ^ stack->frames[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

/* The slot of the index that has `hash`, or the free one where it belongs. */
static size_t slot_of(const struct heap *heap, uint64_t hash)
{
    size_t slot = (hash >> 32) % INDEX_SLOTS;

    while (heap->index[slot] != NO_STACK && heap->stacks[heap->index[slot]].hash != hash)
        slot = (slot + 1) % INDEX_SLOTS;
    return slot;
}

uint32_t heap_find_stack(const struct heap *heap, uint64_t hash)
{
    return heap->index[slot_of(heap, hash)];
}

uint32_t heap_add_stack(struct heap *heap, uint64_t hash)
{
    uint32_t id;

    if (heap->stack_count == MAX_STACKS - 1)
        return NO_STACK;
    id = ++heap->stack_count;
    heap->stacks[id] = (struct stack_entry){.hash = hash, .sums.stack = id};
    heap->index[slot_of(heap, hash)] = id;
    return id;
}

/* Returns the sums of `stack`, ready to be changed. */
static struct heap_sums *change(struct heap *heap, uint32_t stack)
{
    struct stack_entry *entry = &heap->stacks[stack];

    entry->sums.bytes_at_peak = heap_bytes_at_peak(&entry->sums, heap->totals.peak_change);
    entry->sums.change = ++heap->totals.change;
    if (!entry->is_changed) {
        entry->is_changed = true;
        entry->next_changed = heap->first_changed;
        heap->first_changed = stack;
    }
    return &entry->sums;
}

static void release(struct heap *heap, struct heap_block block)
{
    struct heap_sums *sums;

    if (block.address == 0)
        return;
    sums = change(heap, block.stack);
    sums->live_count--;
    sums->live_bytes -= block.size;
    heap->live_bytes -= block.size;
}

bool heap_add(struct heap *heap, struct heap_block block, bool is_new)
{
    struct heap_block replaced;
    struct heap_sums *sums;

    if (!blocks_add(&heap->blocks, block, &replaced))
        return false;
    release(heap, replaced);
    sums = change(heap, block.stack);
    sums->count += is_new;
    sums->bytes += is_new ? (uint64_t)block.size : 0;
    sums->live_count++;
    sums->live_bytes += block.size;
    heap->live_bytes += block.size;
    if (heap->live_bytes > heap->totals.peak_bytes) {
        heap->totals.peak_bytes = heap->live_bytes;
        heap->totals.peak_change = heap->totals.change;
    }
    return true;
}

struct heap_block heap_remove(struct heap *heap, uintptr_t address)
{
    struct heap_block block = blocks_take(&heap->blocks, address);

    release(heap, block);
    return block;
}

size_t heap_take_changes(struct heap *heap, struct heap_sums *sums, size_t room)
{
    size_t count = 0;

    while (count < room && heap->first_changed != NO_STACK) {
        struct stack_entry *entry = &heap->stacks[heap->first_changed];

        sums[count++] = entry->sums;
        entry->is_changed = false;
        heap->first_changed = entry->next_changed;
    }
    return count;
}
