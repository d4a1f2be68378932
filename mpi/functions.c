#include "mpi/functions.h"

#include "common/base/compiler.h"
#include "mpi/call.h"

struct real_functions real;
bool has_called_other_function;

const char *function_names[FUNCTIONS] = {
#define FUNCTION(name, result, parameters) "MPI_" #name,
#include "functions.inc"
#undef FUNCTION
};

static const struct forwarder *forwarders;

/* A function that the loaded library lacks stays NULL, and no call of it can reach the adapter. */
bool tprof_mpi_adapter_start(const struct forwarder *functions, void *library)
{
#define FUNCTION(name, result, parameters)                                                         \
    real.name = (__typeof__(real.name))functions[FUNCTION_##name].original;
#include "functions.inc"
#undef FUNCTION
    for (int i = KNOWN_FUNCTIONS; i < FUNCTIONS && functions[i].name != NULL; i++)
        function_names[i] = functions[i].name + 1;
    forwarders = functions;
    return abi_start(library);
}

/* The wrapper of each function that the library has and the adapter does not know. */
TPROF_EXPORT word tprof_mpi_other(OTHER_PARAMETERS, const struct forwarder *forwarder)
{
    static bool is_noted[MAX_OTHER_FUNCTIONS];
    enum function function = forwarder - forwarders;
    bool *noted = &is_noted[function - KNOWN_FUNCTIONS];
    struct mpi_call call ENDS_IF_UNWOUND;

    call_begin(&call, function);
    if (call.thread != NULL && !LOAD(*noted)) {
        STORE(*noted, true);
        STORE(has_called_other_function, true);
        tprof_property(PROPERTY_NOTE,
                       "tprof does not know %s: it has the calls and their time, but no messages "
                       "or bytes that they may have moved",
                       function_names[function]);
    }
    word result = ((word(*)(OTHER_PARAMETERS))forwarder->original)(OTHER_ARGUMENTS);
    call_end(&call);
    return result;
}
