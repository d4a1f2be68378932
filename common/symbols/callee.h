/* Finds the function by which a call entered a library, from the caller's code. The stack does not
 * tell: a function that passes a call on by a jump leaves no frame, and the loader binds a name
 * such as memcpy to one of many variants. */
#ifndef TPROF_SYMBOLS_CALLEE_H
#define TPROF_SYMBOLS_CALLEE_H
#include "common/symbols/linkage.h"
#include "common/symbols/stripped.h"
#include "common/symbols/symbols.h"

#define MAX_JUMPS 4

struct callee {
    /* An address in each function of the caller's module that has passed the call on, in order:
     * that of its jump, or its start if it has several. */
    uint64_t jumps[MAX_JUMPS];
    size_t jump_count;
    const char *symbol; /* mangled; NULL if the code does not tell */
};

/* Set the pointers, and the rest to zeros. */
struct callees {
    struct symbols *symbols;
    struct stripped_functions *stripped;
    ARRAY(struct linkage *) linkages; /* by module, once it is read */
};

/* `address` is the last byte of a call in `module`, and the next frame lies in module `library`. */
struct callee callee_find(struct callees *callees, uint32_t module, uint64_t address,
                          uint32_t library);

/* Returns the symbol for which a stub of the procedure linkage table at `address` stands, or NULL.
 */
const char *callee_of_stub(struct callees *callees, uint32_t module, uint64_t address);

void callees_free(struct callees *callees);

#endif
