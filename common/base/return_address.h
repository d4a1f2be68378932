/* Return addresses as they lie on a stack. */
#ifndef TPROF_BASE_RETURN_ADDRESS_H
#define TPROF_BASE_RETURN_ADDRESS_H
#include <stdint.h>

/* AArch64 may sign a return address in its upper bits before it stores it. How many bits that takes
 * depends on the kernel. The instruction is xpaclri, which older processors ignore. */
static inline uintptr_t without_signature(uintptr_t address)
{
#ifdef __aarch64__
    register uintptr_t link __asm__("x30") = address;

    __asm__("hint 7" : "+r"(link));
    address = link;
#endif
    return address;
}

#endif
