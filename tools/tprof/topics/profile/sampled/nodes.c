#include "tools/tprof/topics/profile/sampled/nodes.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/symbols/own_line.h"
#include "tools/tprof/topics/profile/sampled/node_builder.h"

#include <string.h>

static const struct position OUTSIDE = {.module = {"", ""}, .node = NONE};

/* Whatever such a library calls is its inside too, unless the program has it elsewhere. The others
 * also pass calls on, as a thread's start and an interpreter do. */
static bool is_sealed(enum library_kind kind)
{
    return kind == LIBRARY_MPI || kind == LIBRARY_OTHER;
}

static const struct position *caller_of(const struct builder *builder, uint32_t index)
{
    uint32_t parent = context_at(builder, index)->parent;

    return parent != NONE ? &builder->positions[parent] : &OUTSIDE;
}

static void find_routine(struct builder *builder, uint32_t index)
{
    const struct context *context = context_at(builder, index);
    const struct position *caller = caller_of(builder, index);
    struct position *own = &builder->positions[index];
    const char *path = property_text(&context->properties, PROPERTY_MODULE);

    own->module = caller->module;
    if (path != NULL)
        own->module =
            (struct module){path, property_text(&context->properties, PROPERTY_BUILD_ID) ?: ""};
    own->routine = routine_of(&builder->routines, context->region, own->module);

    enum library_kind library = routine_at(builder, own->routine)->library;

    own->is_below_sealed = caller->is_below_sealed || is_sealed(library);
    if (!own->is_below_sealed)
        map_set(&builder->own_modules, (uintptr_t)own->module.path, 0);
    if (builder->modules[library] == NULL &&
        (library != LIBRARY_C || starts_with(basename(own->module.path), "libc")))
        builder->modules[library] = own->module.path;
    builder->has_python |= strcmp(own->module.path, MODULE_PYTHON) == 0;
}

/* Adds a context's frame and the functions that are inlined there. Returns the innermost.
 * Those from a system header, such as std::vector's, are a library's insides. */
static uint32_t add_frame(struct builder *builder, uint32_t index, uint32_t parent)
{
    const struct context *context = context_at(builder, index);
    const struct position *own = &builder->positions[index];
    const struct trace *trace = builder->stacks->trace;
    uint64_t address =
        strtoull(property_text(&context->properties, PROPERTY_ADDRESS) ?: "", NULL, 10);
    uint32_t node = add_node(
        builder, (struct stack_node){parent, own->routine, context->site, .address = address});
    bool is_hidden = false;

    EACH (property, context->properties) {
        if (strcmp(property->name, PROPERTY_INLINED_LINE) == 0 &&
            property->index < trace->sites.count && !is_hidden)
            builder->stacks->nodes.items[node].site = property->index;
        if (strcmp(property->name, PROPERTY_INLINED) != 0 ||
            property->index >= trace->regions.count)
            continue;
        is_hidden = builder->view == LIBRARIES_CLOSED &&
                    is_system_header(trace->regions.items[property->index].file);
        if (!is_hidden)
            node = add_node(builder,
                            (struct stack_node){
                                node, routine_of(&builder->routines, property->index, own->module),
                                NONE, .is_inlined = true, .address = address});
    }
    return node;
}

static enum library_kind kind_of(const struct builder *builder, const struct position *own)
{
    enum library_kind kind = routine_at(builder, own->routine)->library;

    /* Without Python's own frames, the interpreter's are all that there is to see. */
    if (kind == LIBRARY_INTERPRETER && !builder->has_python)
        return LIBRARY_NONE;
    if (kind == LIBRARY_NONE && map_get(&builder->own_modules, (uintptr_t)own->module.path) == NONE)
        return LIBRARY_OTHER;
    return kind;
}

/* The node below which a frame hangs that the library at `caller` has called. */
static uint32_t passed_on_from(const struct builder *builder, const struct position *caller)
{
    if (caller->kind == LIBRARY_NONE || is_sealed(caller->kind) || caller->kind == LIBRARY_PYTHON)
        return caller->node;

    uint32_t before = node_at(builder, caller->node)->parent;

    return before == NONE || caller->kind == LIBRARY_OPENMP ? before : caller->node;
}

/* A library's function may have passed the call on by a jump, so the caller's code knows best. */
static uint32_t entry_routine(struct builder *builder, uint32_t index)
{
    const struct position *own = &builder->positions[index];
    uint32_t parent = context_at(builder, index)->parent;
    uint32_t callee = parent != NONE ? region_property(builder, parent, PROPERTY_CALLEE) : NONE;

    return callee != NONE ? routine_of(&builder->routines, callee, own->module) : own->routine;
}

/* Whether a frame of a library is only a means by which Python does what its own frame says. */
static bool serves_python(const struct builder *builder, const struct position *own,
                          enum library_kind kind)
{
    if (own->node == NONE || own->kind != LIBRARY_NONE ||
        strcmp(routine_at(builder, node_at(builder, own->node)->routine)->module, MODULE_PYTHON) !=
            0)
        return false;
    return kind == LIBRARY_INTERPRETER || kind == LIBRARY_C || kind == LIBRARY_RUNTIME ||
           (kind == LIBRARY_PYTHON && strcmp(own->module.path, MODULE_PYTHON) != 0);
}

/* The program's entry point lies in its own file, but is the C library's. The loader's has no
 * unwind table. */
static bool is_outermost(const struct builder *builder, uint32_t index)
{
    const struct routine *own = routine_at(builder, builder->positions[index].routine);

    return starts_with(own->name, "__libc_start_main") ||
           (context_at(builder, index)->parent != NONE &&
            starts_with(basename(own->module), "ld-") &&
            routine_at(builder, caller_of(builder, index)->routine)->is_artificial);
}

static void place_closed(struct builder *builder, uint32_t index)
{
    struct position *own = &builder->positions[index];
    const struct position *caller =
        is_outermost(builder, index) ? &OUTSIDE : caller_of(builder, index);
    enum library_kind kind = kind_of(builder, own);
    bool is_new_library =
        (kind >= LIBRARY_PYTHON && caller->kind < LIBRARY_PYTHON) ||
        ((kind == LIBRARY_OPENMP || kind == LIBRARY_INTERPRETER) && caller->kind == LIBRARY_C);

    own->node = caller->node;
    own->kind = caller->kind;
    own->library = caller->library ?: is_sealed(kind) ? own->module.path : NULL;
    own->before_mpi = caller->before_mpi;
    own->is_below_mpi = caller->is_below_mpi;
    if (routine_at(builder, own->routine)->is_tracer || serves_python(builder, own, kind))
        return;
    if (kind == LIBRARY_MPI && !own->is_below_mpi) {
        own->before_mpi = passed_on_from(builder, caller);
        own->is_below_mpi = true;
    }
    if (kind == LIBRARY_NONE) {
        size_t frame = builder->stacks->nodes.count;

        own->node = add_frame(builder, index, passed_on_from(builder, caller));
        builder->stacks->nodes.items[frame].is_outlined = caller->kind == LIBRARY_OPENMP;
        own->kind = LIBRARY_NONE;
        own->library = NULL;
    } else if (caller->kind == LIBRARY_NONE || is_new_library) {
        own->node =
            add_entry(builder, passed_on_from(builder, caller), entry_routine(builder, index));
        own->kind = kind;
    }
}

void nodes_build(struct stacks *stacks, enum library_view view)
{
    size_t count = stacks->trace->contexts.count;
    struct builder builder = {.stacks = stacks,
                              .view = view,
                              .routines.stacks = stacks,
                              .positions = xcalloc(count, sizeof *builder.positions)};

    stacks->ends = xcalloc(count, sizeof *stacks->ends);
    for (uint32_t i = 0; i < count; i++) {
        find_routine(&builder, i);
        note_sleeper(&builder, i);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (view == LIBRARIES_OPEN)
            builder.positions[i].node = add_frame(&builder, i, caller_of(&builder, i)->node);
        else
            place_closed(&builder, i);
        find_end(&builder, i);
    }
    routine_index_free(&builder.routines);
    map_free(&builder.own_modules);
    map_free(&builder.sleepers);
    free(builder.positions);
}
