/* Writes OTF2 archives with known contents, for tests and benchmarks. A mistake ends the program.
 *
 * Threads are written one after the other, and a rank's thread 0 comes before its others. Times are
 * ticks after `offset`. A region's name gives its kind: "MPI_…", ".application", "phase:…", or
 * "!$omp " and one of parallel, barrier, implicit barrier, task and critical. */
#ifndef TEST_TPROF_BUILDER_H
#define TEST_TPROF_BUILDER_H
#include <otf2/otf2.h>
#include <stdbool.h>

struct build_options {
    const char *name;          /* the anchor file's name; NULL means "traces" */
    uint64_t ticks_per_second; /* 0 means 1000 */
    uint64_t offset;
    uint32_t ranks_per_host; /* 0 puts all ranks on one host */
    bool without_mpi;
    /* Writes as another tool would: without TPROF::FORMAT, with sparse ids, and with each peer as a
     * rank of its communicator. */
    bool foreign;
};

/* Communicator 0 has all ranks. */
#define WORLD 0

struct builder *build_open(const char *folder, uint32_t ranks, struct build_options options);
void build_close(struct builder *builder);

/* Starts a thread. Returns its writer, for records that have no function here. */
OTF2_EvtWriter *build_thread(struct builder *builder, uint32_t rank, uint32_t thread);
/* Returns the timestamp to give to such a record. */
uint64_t build_time(struct builder *builder, uint64_t time);

OTF2_RegionRef build_region(struct builder *builder, const char *name);
/* Defines a new region, even if another one has that name. */
OTF2_RegionRef build_function(struct builder *builder, const char *name, const char *file,
                              uint32_t line);
OTF2_CommRef build_comm(struct builder *builder, const uint32_t *ranks, uint32_t count);
/* Gives a communicator a window, an open file and a Cartesian grid of two dimensions, of which the
 * second is periodic. The window and the file's handle have the communicator's id. */
void build_comm_uses(struct builder *builder, OTF2_CommRef comm, uint32_t rows);
/* The group of a communicator's members. */
#define GROUP_OF(comm) (2 + (comm))
/* Defines a team of the first `threads` threads of the current rank. */
OTF2_CommRef build_team(struct builder *builder, uint32_t threads);

void build_enter(struct builder *builder, uint64_t time, const char *name);
void build_enter_region(struct builder *builder, uint64_t time, OTF2_RegionRef region);
/* The next Enter stands for this many calls. */
void build_calls(struct builder *builder, uint64_t calls);
/* The next Enter was called from here. */
void build_site(struct builder *builder, const char *file, uint32_t line);
void build_leave(struct builder *builder, uint64_t time);
void build_call(struct builder *builder, uint64_t from, uint64_t to, const char *name);

struct message {
    uint32_t peer; /* a world rank */
    uint32_t tag;
    OTF2_CommRef comm;
    uint64_t bytes;
};

/* Returns the number under which a record on `comm` names a world rank. */
uint32_t build_peer(const struct builder *builder, OTF2_CommRef comm, uint32_t rank);

/* Each of these writes a whole call: its Enter, its records and its Leave. */
void build_send(struct builder *builder, uint64_t from, uint64_t to, struct message message);
void build_recv(struct builder *builder, uint64_t from, uint64_t to, struct message message);
void build_collective(struct builder *builder, uint64_t from, uint64_t to, OTF2_CollectiveOp op,
                      OTF2_CommRef comm, uint32_t root);

/* Writes a reading of the counter "cycles". */
void build_counter(struct builder *builder, uint64_t time, uint64_t value);
/* Writes a sample that stands for a millisecond. `names` is its stack, outermost first, and ends
 * with NULL. */
void build_sample(struct builder *builder, uint64_t time, const char *const *names);

/* These set a property of the archive, the current rank or the current thread. For the last two, a
 * value that starts with "@" names a region. */
void build_archive_property(struct builder *builder, const char *name, const char *value);
void build_rank_property(struct builder *builder, const char *name, const char *value);
void build_thread_property(struct builder *builder, const char *name, const char *value);

#endif
