/* Gives arbitrary bytes to the decoders and the loop finder of tprof loops, as a function for each
 * processor. */
#include "test/fuzz/target.h"
#include "test/loops/invariants.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct decoder decoders[] = {{ARCHITECTURE_X86_64, NULL}, {ARCHITECTURE_AARCH64, NULL}};

    for (struct decoder *decoder = decoders; decoder < decoders + COUNT_OF(decoders); decoder++) {
        decoder->disassembler = decoder->disassembler ?: disassembler_new(decoder->architecture);

        const char *fault = fault_in_code(decoder, (struct bytes){data, size});

        if (fault != NULL) {
            fprintf(stderr, "%s\n", fault);
            abort();
        }
    }
    return 0;
}
