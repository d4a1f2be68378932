/* Reads x86 instructions from their bytes, where Capstone does not know them. Its release 4 lacks
 * much of AVX-512, so all of that is read here. */
#ifndef TPROF_TOPICS_LOOPS_CODE_X86_ENCODING_H
#define TPROF_TOPICS_LOOPS_CODE_X86_ENCODING_H
#include "tools/tprof/topics/loops/code/x86_form.h"

enum x86_escape {
    ESCAPE_0F,
    ESCAPE_VEX,
    ESCAPE_EVEX
};
enum x86_prefix {
    PREFIX_NONE,
    PREFIX_66,
    PREFIX_F3,
    PREFIX_F2
};

struct x86_encoding {
    enum x86_escape escape;
    enum x86_prefix prefix;
    uint8_t size, map, opcode; /* the maps 1, 2 and 3 are 0F, 0F38 and 0F3A */
    uint8_t reg, vvvv, rm;     /* the registers that the fields of these names give */
    uint16_t bits;
    bool is_wide; /* the bit W */
    bool is_broadcast, has_memory, is_array;
};

/* Takes apart an instruction that starts with 0F, VEX or EVEX and has a ModRM byte. Returns false
 * for any other start. The few older ones without that byte are for Capstone to read. */
bool x86_measure(struct bytes code, struct x86_encoding *encoding);

bool x86_is_avx512(const struct x86_encoding *encoding);
void x86_read_avx512(const struct x86_encoding *encoding, struct instruction *instruction);
void x86_read_unknown(const struct x86_encoding *encoding, struct instruction *instruction);

#endif
