/* The advice that rests on the waits, and so belongs to no single topic. */
#ifndef TPROF_DIAGNOSIS_ADVICE_SOURCES_H
#define TPROF_DIAGNOSIS_ADVICE_SOURCES_H
#include "tools/tprof/diagnosis/overview.h"
#include "tools/tprof/topics/adviser.h"
#include "tools/tprof/topics/profile/sampled/callers.h"

/* These two must be the first to add advice, in this order: each looks at what the list holds. */
void advise_on_late_ranks(struct adviser *adviser);
void advise_on_mpi_costs(struct adviser *adviser, bool are_known);

void advise_on_serial_time(struct adviser *adviser);

/* This must be the last: it takes away the advice that shared processors explain. */
void advise_on_crowded_cpus(struct adviser *adviser, const struct overview *overview);

static inline const struct waits *waits_of(const struct adviser *adviser)
{
    return trace_result(adviser->trace, &waits_analysis);
}

/* The function of the program that makes the MPI call at a place, or else that call itself. */
static inline uint32_t maker_of(const struct adviser *adviser, const struct place *place)
{
    uint32_t caller = caller_of(adviser->callers, place_caller(adviser->trace, place), place->site);

    return caller != NONE ? caller : place_function(adviser->trace, place);
}

/* A place as in "solve > MPI_Recv (halo.c:59)", to free. */
static inline char *place_text(const struct adviser *adviser, const struct place *place)
{
    uint32_t maker = maker_of(adviser, place);

    if (maker == place_caller(adviser->trace, place) ||
        maker == place_function(adviser->trace, place))
        return trace_path_text(adviser->trace, place->path, NAMED_PATH_DEPTH, place->site);

    char *call = trace_path_text(adviser->trace, place->path, 1, place->site);
    char *text = xasprintf("%s > %s", label_of(adviser, maker), call);

    free(call);
    return text;
}

/* Adds advice on the MPI call at a place, and takes over `text`. */
static inline void advise_on_place(struct adviser *adviser, const struct place *place,
                                   const char *kind, const char *command, double gain,
                                   uint32_t rank, char *text)
{
    *ARRAY_ADD(adviser->list) = (struct advice){
        .kind = kind,
        .command = command,
        .gain = gain,
        .function = maker_of(adviser, place),
        .call = trace_function_name(adviser->trace, place_function(adviser->trace, place)),
        .site = place->site,
        .rank = rank,
        .text = text,
        .rests_on_waiting = true};
}

#endif
