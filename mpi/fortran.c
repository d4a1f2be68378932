/* The wrappers of the Fortran routines that do not end in a call of their C function. The stub
 * passes the binding's routine after the five arguments. */
#include "mpi/callback.h"

typedef word fortran_routine(word, word, word, word, word);

#define ROUTINE(name, callbacks)                                                                   \
    TPROF_EXPORT word tprof_fortran_##name(word a1, word a2, word a3, word a4, word a5,            \
                                           fortran_routine *routine)                               \
    {                                                                                              \
        struct mpi_call call ENDS_IF_UNWOUND;                                                      \
                                                                                                   \
        call_begin(&call, FUNCTION_##name);                                                        \
        word result = routine((callbacks) > 0 ? CALLBACK(&call, a1) : a1,                          \
                              (callbacks) > 1 ? CALLBACK(&call, a2) : a2, a3, a4, a5);             \
        call_end(&call);                                                                           \
        return result;                                                                             \
    }
#include "mpi/fortran_routines.h"
#undef ROUTINE
