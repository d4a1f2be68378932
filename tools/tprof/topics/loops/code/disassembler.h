/* Turns an instruction into assembly text, with Capstone. The library is loaded on first use,
 * because relocating it takes longer than many of tprof's commands. Only its text is used: the
 * details that it gives on operands differ between its releases. */
#ifndef TPROF_TOPICS_LOOPS_CODE_DISASSEMBLER_H
#define TPROF_TOPICS_LOOPS_CODE_DISASSEMBLER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MAX_OPERANDS 5

enum architecture {
    ARCHITECTURE_X86_64,
    ARCHITECTURE_AARCH64,
};

struct bytes {
    const uint8_t *data;
    size_t size;
};

/* The texts are valid until the disassembler's next use. x86 has Intel's syntax. */
struct assembly {
    const char *name; /* without prefixes such as "lock" */
    const char *operands[MAX_OPERANDS];
    size_t operand_count, size;
};

/* Returns why there can be no disassembler, as a sentence, or NULL. */
const char *disassembler_problem(void);

/* Returns NULL if Capstone is missing, or was built without this architecture. */
struct disassembler *disassembler_new(enum architecture architecture);
void disassembler_free(struct disassembler *disassembler);

/* Returns false if Capstone does not know the first instruction of `code`. */
bool disassemble(struct disassembler *disassembler, struct bytes code, uint64_t address,
                 struct assembly *assembly);

/* Whether `name` is one of `words`, which spaces separate. A word may end in * for any ending. */
bool is_one_of(const char *name, const char *words);

#endif
