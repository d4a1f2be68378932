/* Says in words where a thread stands and what it waits for. Each `write_` adds to a stream. */
#ifndef TPROF_DIAGNOSIS_HANG_WORDS_H
#define TPROF_DIAGNOSIS_HANG_WORDS_H
#include "tools/tprof/diagnosis/hang/verdict.h"

#include <stdio.h>

/* A stream that writes into memory. text_end closes it, and returns its text to free. */
struct text {
    FILE *out;
    char *bytes;
    size_t size;
};

FILE *text_begin(struct text *text);
char *text_end(struct text *text);

/* "1,4-6" for rising ranks. A long list is cut, and ends with "and 20 more". */
void write_list(FILE *out, const rank_array *ranks);
/* The same after "rank" or "ranks". */
void write_ranks(FILE *out, const rank_array *ranks);

/* Both return rising ranks, to free: those of some threads, and those that a thread waits for. The
 * second leaves out those of wildcards, and of all but the first collective. */
rank_array ranks_of(const struct hang *hang, const rank_array *threads);
rank_array awaited_ranks(const struct hang *hang, uint32_t thread);

/* As in "in MPI_Recv at ring.c:20, in exchange". */
void write_place(FILE *out, const struct hang *hang, uint32_t thread);

/* As in "a message from rank 1 with tag 7 on MPI_COMM_WORLD". `peers` is NULL, or takes the place
 * of "rank 1". */
void write_awaited(FILE *out, const struct hang *hang, const struct awaited *awaited,
                   const char *peers);
/* The same for all that a thread waits for, cut if that is much. */
void write_need(FILE *out, const struct hang *hang, uint32_t thread);

/* One word for programs: "waiting", "polling", "in_mpi", "own_code", "unknown", or a rank's fate.
 */
const char *state_key(const struct hang *hang, uint32_t thread);

#endif
