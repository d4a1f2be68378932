#include "omp/ompt/taskloops.h"
#include "libtrace/adapter.h"

#include <stdatomic.h>

#define PAGE_ENTRIES 1024

/* A page is allocated when its first entry is set. */
static struct taskloop *_Atomic pages[(1 << TASK_REGION_BITS) / PAGE_ENTRIES];

void taskloop_remember(uint32_t region, const void *site, const void *reported_site)
{
    struct taskloop *_Atomic *page = &pages[region / PAGE_ENTRIES];
    struct taskloop *none = NULL;

    if (taskloop_of_region(region) != NULL)
        return;
    if (*page == NULL)
        atomic_compare_exchange_strong(page, &none, tprof_alloc(PAGE_ENTRIES * sizeof *none));
    if (*page != NULL) {
        (*page)[region % PAGE_ENTRIES].site = site;
        (*page)[region % PAGE_ENTRIES].reported_site = reported_site;
    }
}

const struct taskloop *taskloop_of_region(uint32_t region)
{
    const struct taskloop *page = pages[region / PAGE_ENTRIES];

    return page != NULL && page[region % PAGE_ENTRIES].reported_site != NULL
               ? &page[region % PAGE_ENTRIES]
               : NULL;
}
