#include "libtrace/unwind/own_code.h"

#include "common/base/find_object.h"
#include "common/base/libraries.h"
#include "libtrace/unwind/steps.h"
#include "libtrace/unwind/walk.h"

#include <sys/auxv.h>

#define MAX_DEPTH 64
/* The code at a program's entry, which calls the C library, is shorter than this. */
#define ENTRY_SIZE 64

struct site_cache code_kinds;

/* The loader has no name for the program itself. */
static enum code_kind kind_of_module(const char *path)
{
    if (library_is_tprof(path))
        return CODE_SYSTEM;
    switch (library_kind_of(path)) {
    case LIBRARY_NONE:
        return CODE_OWN;
    case LIBRARY_INTERPRETER:
    case LIBRARY_PYTHON:
        return CODE_BARRIER;
    case LIBRARY_C:
        return CODE_SYSTEM;
    case LIBRARY_RUNTIME:
        return CODE_RUNTIME;
    default:
        return CODE_LIBRARY;
    }
}

static enum code_kind classify(uintptr_t address)
{
    struct found_object object;

    return find_object(address, &object) ? kind_of_module(object.map->l_name) : CODE_BARRIER;
}

enum code_kind code_kind_uncached(uintptr_t site)
{
    enum code_kind kind =
        site - getauxval(AT_ENTRY) < ENTRY_SIZE ? CODE_BARRIER : classify(site - 1);

    site_cache_put(&code_kinds, site, kind);
    return kind;
}

struct search {
    uintptr_t site, found;
    bool is_beyond_site;
    int depth;
};

/* Returns false if the search ends at the frame that returns to `address`. */
static inline bool passes(struct search *search, uintptr_t address, enum code_kind kind)
{
    if (search->is_beyond_site && kind == CODE_OWN)
        search->found = address;
    if (search->is_beyond_site && kind <= CODE_BARRIER)
        return false;
    search->is_beyond_site |= address == search->site;
    return ++search->depth < MAX_DEPTH;
}

struct walk {
    struct search search;
    bool has_ended;
};

static bool visit(struct caller frame, struct caller caller, void *data)
{
    struct walk *walk = data;

    step_learn(frame, caller);
    walk->has_ended = !passes(&walk->search, caller.address, code_kind_of(caller.address));
    return !walk->has_ended;
}

__attribute__((cold, noinline)) static uintptr_t search_uncached(struct caller first,
                                                                 uintptr_t site)
{
    struct walk walk = {.search = {site, site, first.address == site, 0}};
    struct caller last = walk_stack(first, visit, &walk);

    if (!walk.has_ended)
        step_learn_end(last);
    return walk.search.found;
}

/* Only a walk makes an address known. A cached step that is wrong (steps.h) is thus found out,
 * unless the word that it reads is another call's return address. */
uintptr_t own_code_beyond(struct caller first, uintptr_t site)
{
    struct search search = {site, site, first.address == site, 0};
    struct caller frame = first;
    union step step;

    while (step_find(frame, &step)) {
        if (step.size == 0)
            return site;
        frame = step_take(frame, step);

        enum code_kind kind = site_cache_get(&code_kinds, frame.address);

        if (kind == CODE_UNKNOWN)
            break;
        if (!passes(&search, frame.address, kind))
            return search.found;
    }
    return search_uncached(first, site);
}
