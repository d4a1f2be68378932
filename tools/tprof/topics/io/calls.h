/* Where an I/O record lies, and whether it counts. Events and totals follow the same rules. */
#ifndef TPROF_TOPICS_IO_CALLS_H
#define TPROF_TOPICS_IO_CALLS_H
#include "tools/tprof/reader/analysis.h"
#include "tools/tprof/topics/io/entries.h"

#include <string.h>

static inline bool is_io_role(OTF2_RegionRole role)
{
    return role == OTF2_REGION_ROLE_FILE_IO || role == OTF2_REGION_ROLE_FILE_IO_METADATA;
}

static inline bool is_io_call(const struct trace *trace, const struct frame *frame)
{
    return is_io_role(trace->regions.items[frame->region].role);
}

/* The call that a record lies in, unless it lies directly in one of the program's functions. */
static inline const struct frame *library_call(const struct cursor *at)
{
    const struct frame *top = cursor_top(at);

    if (top == NULL || is_io_call(at->trace, top))
        return top;
    return at->trace->regions.items[top->region].paradigm == OTF2_PARADIGM_MPI ? top : NULL;
}

static inline struct io_key key_at(const struct cursor *at, uint32_t file)
{
    const struct frame *call = library_call(at);
    size_t callers = at->depth - (call != NULL);
    struct io_key key = {file, at->location->process, NONE, NONE, NONE, NONE};

    if (callers > 0 && at->trace->regions.items[at->frames[callers - 1].region].role !=
                           OTF2_REGION_ROLE_ARTIFICIAL)
        key.caller = at->frames[callers - 1].function;
    if (call != NULL) {
        key.site = call->site;
        key.call = call->function;
    }
    return key;
}

/* The handle of the layer above on whose behalf `handle` is used now, or NULL. A descriptor below
 * MPI-IO is always used on its behalf. A descriptor below a stdio stream may also be used by the
 * program directly, as C++ streams do. `io_depth` counts the open calls of file I/O. */
static inline const struct io_handle *upper_layer_of(size_t io_depth, const struct trace *trace,
                                                     const struct io_handle *handle)
{
    const struct io_handle *parent =
        handle->parent != NONE ? &trace->handles.items[handle->parent] : NULL;

    return parent != NULL && (io_depth > 1 || strcmp(parent->layer, "MPI-IO") == 0) ? parent : NULL;
}

/* The call of the layer below that is open, or NULL if its record lies directly in MPI's call. */
static inline const struct frame *lower_call(const struct cursor *at)
{
    const struct frame *call = library_call(at);

    return call != NULL && at->trace->regions.items[call->region].paradigm != OTF2_PARADIGM_MPI
               ? call
               : NULL;
}

/* The entry for what the layer below does now on behalf of `upper`. */
static inline struct io_entry_key lower_key(const struct cursor *at, const struct io_handle *upper,
                                            enum io_activity activity)
{
    const struct frame *call = lower_call(at);
    struct cursor above = *at;

    above.depth -= call != NULL;

    struct io_entry_key key = {upper->layer, key_at(&above, upper->file), activity,
                               .small_direction = -1, .is_lower = true};

    key.place.lower_call = call != NULL ? call->function : NONE;
    return key;
}

#endif
