/* schedule FOLDER FILL [THIRD]: writes a run of two ranks on two hosts, with names that look like
 * markup. In milliseconds, for a FILL of 40:
 *
 *     rank 0   fill 0-40   send 40-42   mix 42-60   allreduce 60-100
 *     rank 1   fill 0-10   recv 10-45   mix 45-95   allreduce 95-100
 *
 * Another FILL is rank 0's time in fill, and moves all that follows. A THIRD name replaces that
 * of mix. */
#include "test/tprof/builder.h"

#include <stdlib.h>

static const char FILL[] = "std::vector<int>::fill(\"a\" & 'b')";
static const char MIX[] = "</script><img src=x onerror=alert(1)><!--";

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;

    struct builder *builder = build_open(argv[1], 2, (struct build_options){.ranks_per_host = 1});
    uint64_t sent = strtoul(argv[2], NULL, 10);

    for (uint32_t rank = 0; rank < 2; rank++) {
        struct message message = {.peer = 1 - rank, .bytes = 2048};
        uint64_t mixed = sent + (rank == 0 ? 20 : 55);

        build_thread(builder, rank, 0);
        build_rank_property(builder, "TPROF::COMMAND", "./app </title><b>");
        build_enter(builder, 0, "main");
        build_call(builder, 0, rank == 0 ? sent : 10, FILL);
        if (rank == 0)
            build_send(builder, sent, sent + 2, message);
        else
            build_recv(builder, 10, sent + 5, message);
        build_call(builder, sent + (rank == 0 ? 2 : 5), mixed, argc > 3 ? argv[3] : MIX);
        build_collective(builder, mixed, sent + 60, OTF2_COLLECTIVE_OP_ALLREDUCE, WORLD, 0);
        build_leave(builder, sent + 60);
    }
    build_close(builder);
    return 0;
}
