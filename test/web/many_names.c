/* many_names FOLDER SEED: writes a run with more functions than a page has room for, whose long
 * names are random and so do not compress. main calls each of them four times, the later ones for
 * longer. */
#include "test/support/random.h"
#include "test/tprof/builder.h"

#include <stdlib.h>

#define FUNCTIONS 30000
#define LETTERS 120

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;

    struct builder *builder =
        build_open(argv[1], 1, (struct build_options){.ticks_per_second = 1000000000});
    uint64_t seed = strtoul(argv[2], NULL, 10), time = 0;

    build_thread(builder, 0, 0);
    build_enter(builder, 0, "main");
    for (uint64_t i = 0; i < FUNCTIONS; i++) {
        char name[LETTERS + 1] = "";

        for (int letter = 0; letter < LETTERS; letter++)
            name[letter] = (char)('a' + random_below(&seed, 26));

        uint32_t region = build_region(builder, name);

        for (int call = 0; call < 4; call++) {
            build_enter_region(builder, ++time, region);
            build_leave(builder, time += i + 1);
        }
    }
    build_leave(builder, time);
    build_close(builder);
    return 0;
}
