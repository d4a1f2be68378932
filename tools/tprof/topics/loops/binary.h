/* Reads the machine code of a function from the file of an executable or a shared library. */
#ifndef TPROF_TOPICS_LOOPS_BINARY_H
#define TPROF_TOPICS_LOOPS_BINARY_H
#include "common/symbols/scopes.h"
#include "common/symbols/stripped.h"
#include "tools/tprof/topics/loops/code/decode.h"

#include <libelf.h>

struct binary {
    const char *path;
    struct symbols *symbols;
    uint32_t module;
    struct scopes scopes;
    struct stripped_functions unwound;
    Elf *elf;
    struct decoder decoder;
};

struct function_code {
    extent_array pieces; /* the function, and the cold part that a compiler has split off */
    uint64_t entry;
    instruction_array instructions; /* by rising address */
};

/* `build_id` is hexadecimal. If it is empty, the file must be older than `run_began`, in seconds
 * since 1970, unless that is 0. Returns NULL, or else why the file cannot be used, as a sentence's
 * end after its path. Close the binary in either case. */
const char *binary_open(struct binary *binary, const char *path, const char *build_id,
                        uint64_t run_began);
void binary_close(struct binary *binary);

/* Reads the function around `address`. Returns false if its bounds are unknown, or if it cannot be
 * decoded; in that case `pieces` is filled all the same. Free the code in any case. */
bool binary_read_function(struct binary *binary, uint64_t address, struct function_code *code);
void function_code_free(struct function_code *code);

#endif
