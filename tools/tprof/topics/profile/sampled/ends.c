/* Decides to which node a sample is charged, given its open calls and its state. */
#include "tools/tprof/topics/profile/sampled/node_builder.h"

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

static double state_of(const struct builder *builder, uint32_t index)
{
    return property_number(&context_at(builder, index)->properties, PROPERTY_THREAD_STATE);
}

void note_sleeper(struct builder *builder, uint32_t index)
{
    if (state_of(builder, index) == SAMPLES_ASLEEP)
        map_set(&builder->sleepers, builder->positions[index].routine, index);
}

/* The wait for a processor after a sleep goes with it, since the two are hard to tell apart. */
static bool is_in_sleep(const struct builder *builder, const struct position *own,
                        enum samples_state state)
{
    return state == SAMPLES_ASLEEP ||
           (state == SAMPLES_STARVED && map_get(&builder->sleepers, own->routine) != NONE);
}

void find_end(struct builder *builder, uint32_t index)
{
    const struct trace *trace = builder->stacks->trace;
    const struct position *own = &builder->positions[index];
    struct stack_end *end = &builder->stacks->ends[index];
    double state = state_of(builder, index);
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
    } else if (own->kind == LIBRARY_C && is_in_sleep(builder, own, end->state)) {
        /* Nobody can tune `sleep`, only its caller. */
        end->node = node_at(builder, own->node)->parent != NONE
                        ? node_at(builder, own->node)->parent
                        : own->node;
    }
    if (end->node == NONE)
        end->node = add_entry(builder, NONE, own->routine);
}
