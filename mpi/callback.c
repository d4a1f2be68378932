#include "mpi/callback.h"

#include "common/base/compiler.h"

/* No callback has more arguments than these. The type is variadic, as an error handler's is. */
#define PARAMETERS word a1, word a2, word a3, word a4, word a5, word a6, word a7, word a8
#define ARGUMENTS a1, a2, a3, a4, a5, a6, a7, a8
typedef word callback(word, ...);

enum {
    RELAYS = 256,
    /* A smaller number is no address, but stands for a predefined callback. */
    LOWEST_ADDRESS = 4096
};

/* The callback of each relay. An entry is set once. */
static word callbacks[RELAYS];

/* The linker defines these for the section of run_callback. */
extern HIDDEN const char __start_tprof_relay[], __stop_tprof_relay[]; /* NOLINT: its names */

__attribute__((noinline, section("tprof_relay"))) static word run_callback(PARAMETERS, int relay)
{
    struct suspension suspension __attribute__((cleanup(call_resume)));

    call_suspend(&suspension, callbacks[relay]);
    return ((callback *)callbacks[relay])(ARGUMENTS);
}

bool is_in_relay(uintptr_t address)
{
    return address > (uintptr_t)__start_tprof_relay && address <= (uintptr_t)__stop_tprof_relay;
}

/* clang-format off */
#define SIXTEEN(each, high)                                                                        \
    each(high##0) each(high##1) each(high##2) each(high##3) each(high##4) each(high##5)            \
    each(high##6) each(high##7) each(high##8) each(high##9) each(high##a) each(high##b)            \
    each(high##c) each(high##d) each(high##e) each(high##f)
#define FOR_EACH_RELAY(each)                                                                       \
    SIXTEEN(each, 0x0) SIXTEEN(each, 0x1) SIXTEEN(each, 0x2) SIXTEEN(each, 0x3)                    \
    SIXTEEN(each, 0x4) SIXTEEN(each, 0x5) SIXTEEN(each, 0x6) SIXTEEN(each, 0x7)                    \
    SIXTEEN(each, 0x8) SIXTEEN(each, 0x9) SIXTEEN(each, 0xa) SIXTEEN(each, 0xb)                    \
    SIXTEEN(each, 0xc) SIXTEEN(each, 0xd) SIXTEEN(each, 0xe) SIXTEEN(each, 0xf)
/* clang-format on */

#define DEFINE_RELAY(number)                                                                       \
    static word relay_##number(PARAMETERS)                                                         \
    {                                                                                              \
        return run_callback(ARGUMENTS, number);                                                    \
    }
FOR_EACH_RELAY(DEFINE_RELAY)

#define LIST_RELAY(number) relay_##number,
static word (*const relays[RELAYS])(PARAMETERS) = {FOR_EACH_RELAY(LIST_RELAY)};

word callback_relay(const struct mpi_call *call, word function)
{
    /* A callback that the library registers for itself is part of the library. */
    if (!call->is_outermost || function < LOWEST_ADDRESS)
        return function;
    for (int relay = 0; relay < RELAYS; relay++) {
        word taken_by = LOAD(callbacks[relay]);

        if (taken_by == 0 && __atomic_compare_exchange_n(&callbacks[relay], &taken_by, function,
                                                         false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
            taken_by = function;
        if (taken_by == function)
            return (word)relays[relay];
    }
    tprof_note("The program gave MPI more than %d different callbacks. The MPI calls and the I/O "
               "inside the later ones were not recorded.",
               RELAYS);
    return function;
}
