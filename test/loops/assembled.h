/* Machine code for the unit tests, from Clang's assembler. */
#ifndef TEST_LOOPS_ASSEMBLED_H
#define TEST_LOOPS_ASSEMBLED_H
#include "common/base/files.h"
#include "test/support/run.h"
#include "tools/tprof/topics/loops/code/decode.h"

#include <stdlib.h>

/* The code starts at the address 0. x86 has Intel's syntax. */
static inline instruction_array assembled(enum architecture architecture, const char *text)
{
    struct decoder decoder = {architecture, disassembler_new(architecture)};
    instruction_array code = {0};
    size_t size = 0;

    write_text("code.s", text);
    run_ok("clang -c code.s %s; llvm-objcopy -O binary -j .text code.o code",
           architecture == ARCHITECTURE_X86_64
               ? "--target=x86_64-linux-gnu -mllvm -x86-asm-syntax=intel"
               : "--target=aarch64-linux-gnu -march=armv8.6-a+sve2+fp16");

    char *bytes = read_file("code", SIZE_MAX / 2, &size);

    cr_assert_not_null(bytes);
    cr_assert(decode(&decoder, (struct bytes){(uint8_t *)bytes, size}, 0, &code),
              "decoding stopped after %zu instructions", code.count);
    disassembler_free(decoder.disassembler);
    free(bytes);
    return code;
}

#endif
