/* What is left of a function's name when an edit or another build has changed the rest. */
#ifndef TPROF_DIAGNOSIS_COMPARE_LASTING_NAMES_H
#define TPROF_DIAGNOSIS_COMPARE_LASTING_NAMES_H
#include "tools/tprof/diagnosis/compare/function_times.h"

/* The ways in which two names can agree, the most certain first. */
enum agreement {
    SAME_NAME,
    SAME_FUNCTION_AND_FILE, /* lines, offsets and the compiler's numbers may differ */
    SAME_LINE,              /* of a construct, whose function was renamed or inlined */
    SAME_FUNCTION,          /* it has moved to another file, or lost its debug information */
};

/* Returns a text to free, which is equal for functions that agree in that way. It is NULL if the
 * function cannot agree so. Files agree in their names and in the last `folders` of their paths. */
char *lasting_name(const struct function_time *function, enum agreement agreement, int folders);

/* The part of its name that an OpenMP construct shares with the barrier which ends it, such as
 * "solve@heat.c:42". For any other function it is the whole name. */
const char *place_in_source(const struct function_time *function);

#endif
