/* Finishes damaged spools under the sanitizers. test/fuzz/spool.c aborts unless each gives an
 * archive or a one-line error. */
#include "common/base/files.h"
#include "test/fuzz/target.h"
#include "test/support/random.h"
#include "test/support/run.h"

#include <stdlib.h>
#include <string.h>

#define MAX_INPUT ((size_t)1 << 20)

Test(spools, with_random_damage_do_no_harm, .timeout = 120)
{
    size_t size;

    run_ok("\"$SRC\"/test/fuzz/seed-spool \"$SRC\"/test/record/fixtures/dead >seed");
    setenv("TMPDIR", ".", 1);
    for (uint64_t round = 0, seed = 4; round < 120; round++) {
        uint8_t *bytes = (uint8_t *)read_file("seed", MAX_INPUT, &size);

        cr_assert(bytes != NULL && size > 1000);
        for (uint64_t hits = 1 + random_below(&seed, 40); hits > 0; hits--)
            bytes[random_below(&seed, size)] = round % 2 ? 0xff : random_below(&seed, 256);
        LLVMFuzzerTestOneInput(bytes, round % 5 == 0 ? random_below(&seed, size) : size);
        free(bytes);
    }
}
