/* Samples: how many periods each stack has. */
#include "common/sums/summer.h"

#include <string.h>

/* Past the limit on paths, a new stack keeps only its innermost frame, below unknown callers,
 * and its marks. */
static uint32_t frame_row(struct sums *sums, uint32_t sampler, uint32_t parent, uint64_t address)
{
    uint32_t low = (uint32_t)address, high = (uint32_t)(address >> 32);
    uint32_t row = *rows_slot(&sums->rows, parent, TOTALS_FRAME, 0, low, high);

    if (row == 0 && sums->rows.all.count > TOTALS_MAX_PATHS && samples_is_frame(address))
        parent = rows_find(&sums->rows, sampler, TOTALS_FRAME, 0, SAMPLES_UNKNOWN_CALLERS, 0);
    return row ?: rows_find(&sums->rows, parent, TOTALS_FRAME, 0, low, high);
}

static uint32_t sampler_row(struct sums *sums)
{
    return rows_find(&sums->rows, 0, TOTALS_SAMPLER, 0, sums->samples.clock.source,
                     sums->samples.clock.period_ns);
}

/* Finds the rows of the stack's frames from `first` on. */
static void find_rows(struct sums *sums, size_t first)
{
    struct sample_sums *samples = &sums->samples;
    uint32_t sampler = sampler_row(sums);

    for (size_t i = first; i < samples->depth; i++)
        samples->rows[i] =
            frame_row(sums, sampler, i > 0 ? samples->rows[i - 1] : sampler, samples->addresses[i]);
}

static void sum_stack(struct sums *sums, const struct samples_stack *stack, size_t count)
{
    struct sample_sums *samples = &sums->samples;

    if (stack->kept > samples->depth || stack->kept + count > SAMPLES_MAX_DEPTH ||
        stack->kept + count == 0)
        return;
    memcpy(&samples->addresses[stack->kept], stack + 1, count * sizeof(uint64_t));
    samples->depth = (uint32_t)(stack->kept + count);
    find_rows(sums, stack->kept);
    values_of(sums, samples->rows[samples->depth - 1])->count += samples_periods(stack);
}

void samples_sum(struct sums *sums, const struct payload *record)
{
    const struct samples_clock *clock = PAYLOAD_AS(record, struct samples_clock);
    const struct samples_stack *stack = PAYLOAD_AS(record, struct samples_stack);

    if (record->kind == SAMPLES_CLOCK && clock != NULL) {
        sums->samples.clock = *clock;
        sums->samples.has_clock = true;
        find_rows(sums, 0);
    } else if (record->kind == SAMPLES_STACK && stack != NULL && sums->samples.has_clock) {
        sum_stack(sums, stack, (record->size - sizeof *stack) / sizeof(uint64_t));
    }
}

/* The latest stack is a sample of no periods. */
void samples_add_state(struct sums *sums)
{
    const struct sample_sums *samples = &sums->samples;
    uint64_t stack[1 + SAMPLES_MAX_DEPTH] = {0};

    if (!samples->has_clock)
        return;
    state_add(sums, SAMPLES_CLOCK, &samples->clock, sizeof samples->clock);
    memcpy(stack + 1, samples->addresses, samples->depth * sizeof *stack);
    state_add(sums, SAMPLES_STACK, stack, (1 + samples->depth) * sizeof *stack);
}
