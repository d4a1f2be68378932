#include "tools/tprof/topics/profile/sampled/nodes.h"

#include "common/base/map.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/symbols/own_line.h"
#include "tools/tprof/topics/profile/sampled/routines.h"

#include <string.h>

/* Where a stack stands after one of its contexts. */
struct position {
    struct module module;
    uint32_t routine; /* of the context itself */
    uint32_t node;
    uint32_t before_mpi;    /* the node that called into an MPI library, if `is_below_mpi` */
    enum library_kind kind; /* of the library that `node` is the entry to */
    const char *library;    /* the first sealed library since the program's own last frame */
    bool is_below_mpi, is_below_sealed;
};

struct builder {
    struct stacks *stacks;
    struct routine_index routines;
    struct position *positions; /* for each context */
    struct map own_modules;
    enum library_view view;
    const char *modules[LIBRARY_OTHER + 1]; /* of each kind, the first that the stacks have */
    bool has_python;
};

static const struct position OUTSIDE = {.module = {"", ""}, .node = NONE};

/* Whatever such a library calls is its inside too, unless the program has it elsewhere. The others
 * also pass calls on, as a thread's start and an interpreter do. */
static bool is_sealed(enum library_kind kind)
{
    return kind == LIBRARY_MPI || kind == LIBRARY_OTHER;
}

static const struct context *context_at(const struct builder *builder, uint32_t index)
{
    return &builder->stacks->trace->contexts.items[index];
}

static const struct position *caller_of(const struct builder *builder, uint32_t index)
{
    uint32_t parent = context_at(builder, index)->parent;

    return parent != NONE ? &builder->positions[parent] : &OUTSIDE;
}

static const struct routine *routine_at(const struct builder *builder, uint32_t routine)
{
    return &builder->stacks->routines.items[routine];
}

static const struct stack_node *node_at(const struct builder *builder, uint32_t node)
{
    return &builder->stacks->nodes.items[node];
}

/* The last property of that name, if it refers to a region. */
static uint32_t region_property(const struct builder *builder, uint32_t index, const char *name)
{
    uint32_t region = NONE;

    EACH (property, context_at(builder, index)->properties)
        if (strcmp(property->name, name) == 0 &&
            property->index < builder->stacks->trace->regions.count)
            region = property->index;
    return region;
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
    if (builder->modules[library] == NULL && !starts_with(basename(own->module.path), "ld-"))
        builder->modules[library] = own->module.path;
    builder->has_python |= strcmp(own->module.path, MODULE_PYTHON) == 0;
}

static uint32_t add_node(struct builder *builder, struct stack_node node)
{
    *ARRAY_ADD(builder->stacks->nodes) = node;
    return builder->stacks->nodes.count - 1;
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

static uint32_t add_entry(struct builder *builder, uint32_t parent, uint32_t routine)
{
    uint32_t site = parent != NONE ? node_at(builder, parent)->site : NONE;

    return add_node(builder, (struct stack_node){parent, routine, .site = site});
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

bool is_leaf_call(const struct function *function)
{
    switch (function->paradigm) {
    case OTF2_PARADIGM_COMPILER:
    case OTF2_PARADIGM_USER:
    case OTF2_PARADIGM_MEASUREMENT_SYSTEM:
    case OTF2_PARADIGM_SAMPLING:
        return false;
    case OTF2_PARADIGM_OPENMP:
        return function->role == OTF2_REGION_ROLE_BARRIER ||
               function->role == OTF2_REGION_ROLE_IMPLICIT_BARRIER ||
               function->role == OTF2_REGION_ROLE_TASK_WAIT ||
               function->role == OTF2_REGION_ROLE_TASK_CREATE ||
               function->role == OTF2_REGION_ROLE_CRITICAL ||
               function->role == OTF2_REGION_ROLE_ORDERED ||
               function->role == OTF2_REGION_ROLE_ATOMIC ||
               function->role == OTF2_REGION_ROLE_WRAPPER;
    default:
        return true;
    }
}

/* A recorded call has one row, whichever library's code a sample met. */
static struct module module_of_call(const struct builder *builder, const struct region *call,
                                    const struct stack_end *end)
{
    enum library_kind kind = call->paradigm == OTF2_PARADIGM_MPI      ? LIBRARY_MPI
                             : call->paradigm == OTF2_PARADIGM_OPENMP ? LIBRARY_OPENMP
                                                                      : LIBRARY_C;

    if (call->paradigm == OTF2_PARADIGM_OPENCL || builder->modules[kind] == NULL)
        return (struct module){end->library, ""};
    return (struct module){builder->modules[kind], ""};
}

/* A recorded call takes the place of the library's own function for it. */
static void end_in_call(struct builder *builder, const struct position *own, uint32_t region,
                        struct stack_end *end)
{
    const struct trace *trace = builder->stacks->trace;
    bool is_replaced = own->kind == LIBRARY_C || own->kind == LIBRARY_OPENMP ||
                       (own->kind != LIBRARY_NONE &&
                        routine_at(builder, node_at(builder, own->node)->routine)->function ==
                            trace->regions.items[region].function);

    end->callers = own->is_below_mpi ? own->before_mpi
                   : is_replaced     ? node_at(builder, own->node)->parent
                                     : own->node;
    /* A function of the program that the call runs, such as a reduction, stays in view. */
    if (own->is_below_mpi && own->kind == LIBRARY_NONE)
        return;
    end->node = add_entry(builder, end->callers,
                          routine_of(&builder->routines, region,
                                     module_of_call(builder, &trace->regions.items[region], end)));
}

static void find_end(struct builder *builder, uint32_t index)
{
    const struct trace *trace = builder->stacks->trace;
    const struct position *own = &builder->positions[index];
    struct stack_end *end = &builder->stacks->ends[index];
    double state = property_number(&context_at(builder, index)->properties, PROPERTY_THREAD_STATE);
    uint32_t region = region_property(builder, index, PROPERTY_OPEN_CALL);
    const struct function *call =
        region != NONE ? &trace->functions.items[trace->regions.items[region].function] : NULL;

    *end = (struct stack_end){.node = own->node,
                              .call = region != NONE ? trace->regions.items[region].function : NONE,
                              .callers = NONE,
                              .module = own->module.path,
                              .library = own->library ?: own->module.path,
                              .has_calls = state >= 0 && state < SAMPLES_STATES,
                              .is_tracer = routine_at(builder, own->routine)->is_tracer};
    end->state = end->has_calls ? (enum samples_state)state : SAMPLES_COMPUTING;
    end->is_in_leaf = call != NULL && is_leaf_call(call);
    if (builder->view == LIBRARIES_OPEN)
        return;
    if (end->is_in_leaf) {
        /* The work of a device's driver is hidden from the recorder, but is not tprof's. */
        end->is_tracer &= strcmp(function_kind(call), "gpu") != 0;
        end_in_call(builder, own, region, end);
    } else if (end->is_tracer) {
        end->node = add_entry(
            builder, own->kind != LIBRARY_NONE ? node_at(builder, own->node)->parent : own->node,
            own->routine);
    } else if (end->state == SAMPLES_ASLEEP && own->kind == LIBRARY_C) {
        /* Nobody can tune `sleep`, only its caller. */
        end->node = node_at(builder, own->node)->parent != NONE
                        ? node_at(builder, own->node)->parent
                        : own->node;
    }
    if (end->node == NONE)
        end->node = add_entry(builder, NONE, own->routine);
}

void nodes_build(struct stacks *stacks, enum library_view view)
{
    size_t count = stacks->trace->contexts.count;
    struct builder builder = {.stacks = stacks,
                              .view = view,
                              .routines.stacks = stacks,
                              .positions = xcalloc(count, sizeof *builder.positions)};

    stacks->ends = xcalloc(count, sizeof *stacks->ends);
    for (uint32_t i = 0; i < count; i++)
        find_routine(&builder, i);
    for (uint32_t i = 0; i < count; i++) {
        if (view == LIBRARIES_OPEN)
            builder.positions[i].node = add_frame(&builder, i, caller_of(&builder, i)->node);
        else
            place_closed(&builder, i);
        find_end(&builder, i);
    }
    routine_index_free(&builder.routines);
    map_free(&builder.own_modules);
    free(builder.positions);
}
