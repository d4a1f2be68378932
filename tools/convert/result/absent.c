#include "tools/convert/result/absent.h"

#include "common/base/ranks.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/format/layout.h"
#include "tools/convert/checked_files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The square of this many does no harm. */
#define FEW_RANKS 32
/* An archive is written at once if it has one in this many of its job's ranks. */
#define LEAST_SHARE 4
/* A prime above SPOOL_MAX_RANKS. Steps of this length visit each slot once, in a scattered order.
 */
#define STRIDE UINT64_C(2654435761)

static bool is_selected(const char *selection, uint32_t slot)
{
    return selection == NULL || ranks_contain(selection, slot);
}

/* The neighbours come first, since ranks mostly start in their order or against it. In any other
 * order, the search takes the fewer steps the more ranks are absent. */
static bool lacks_a_slot(const char *result, const char *selection,
                         const struct spool_process *header)
{
    for (uint64_t step = 0; step < 2 + (uint64_t)header->slots; step++) {
        uint64_t distance = step == 0 ? 1 : step == 1 ? header->slots - 1 : step * STRIDE;
        uint32_t slot = (uint32_t)((header->slot + distance) % header->slots);
        char name[sizeof SPOOL_CLAIMS + 32];

        snprintf(name, sizeof name, SPOOL_CLAIMS "/slot-%" PRIu32, slot);
        if (is_selected(selection, slot) && !checked_exists(result, name))
            return true;
    }
    return false;
}

static bool has_first_rank(const char *result, const char *selection, uint32_t ranks)
{
    char name[sizeof SPOOL_CLAIMS + 32];
    uint32_t first = 0;

    while (first < ranks && !is_selected(selection, first))
        first++;
    snprintf(name, sizeof name, SPOOL_CLAIMS "/rank-%" PRIu32, first);
    return checked_exists(result, name);
}

static bool lacks_most_ranks(const char *result, const char *selection, uint32_t ranks)
{
    char *folder = xasprintf("%s/" SPOOL_CLAIMS, result);
    name_array claims = checked_list(folder);
    uint64_t present = 0, selected = 0;

    EACH (claim, claims)
        present += starts_with(*claim, "rank-");
    for (uint32_t rank = 0; rank < ranks; rank++)
        selected += is_selected(selection, rank);
    names_free(&claims);
    free(folder);
    return selected > FEW_RANKS && selected > LEAST_SHARE * present;
}

enum absence absent_ranks(const char *result, const struct spool_process *header)
{
    if (header->slots <= FEW_RANKS || header->slots > SPOOL_MAX_RANKS)
        return ABSENT_FEW;

    char *selection = checked_read(result, SPOOL_SELECTION, SPOOL_MAX_SELECTION, NULL);
    enum absence absence = ABSENT_FEW;

    if (!checked_exists(result, SPOOL_JOB))
        absence = lacks_a_slot(result, selection, header) ? ABSENT_FOR_NOW : ABSENT_FEW;
    else if (!has_first_rank(result, selection, header->slots) &&
             lacks_most_ranks(result, selection, header->slots))
        absence = ABSENT_ELSEWHERE;
    free(selection);
    return absence;
}
