#include "mpi/unrecorded.h"

#include "mpi/memory.h"
#include "mpi/table.h"

enum {
    /* A full table is written even during a pause, since a program may never use a tag twice. */
    MAX_ENTRIES = 1 << 16
};

struct unrecorded_entry {
    struct table_entry entry;
    struct spool_unrecorded record;
};

/* The tables' lock guards these. An open receive is keyed by its request, and a count by a hash of
 * its kind and its channel. */
static struct handle_table entries;
static struct table_entry *free_list;
bool has_unrecorded_counts;

static struct spool_unrecorded record_of(enum spool_unrecorded_kind kind, uint64_t count,
                                         uint64_t request, const struct spool_message *message)
{
    if (message == NULL)
        return (struct spool_unrecorded){.request = request, .kind = kind};
    return (struct spool_unrecorded){count,         request,       kind,
                                     message->comm, message->peer, message->tag};
}

/* Returns the thread to write to, or NULL. A silent call has not read the clock yet. */
static struct tprof_thread *thread_of(const struct mpi_call *call)
{
    if (call != NULL && call->thread != NULL)
        return call->thread;

    struct tprof_thread *thread = tprof_thread();
    if (thread != NULL)
        tprof_stamp(thread);
    return thread;
}

static void write_record(struct tprof_thread *thread, struct spool_unrecorded record)
{
    if (thread != NULL)
        tprof_record(thread, SPOOL_MPI_UNRECORDED, &record, sizeof record);
}

static void recycle(struct table_entry *entry)
{
    entry->next = free_list;
    free_list = entry;
}

void unrecorded_write_counts(const struct mpi_call *call)
{
    struct tprof_thread *thread = thread_of(call);

    if (thread == NULL)
        return;
    tables_lock();
    for (struct table_entry *entry = table_take_all(&entries), *next; entry != NULL; entry = next) {
        next = entry->next;
        write_record(thread, ((struct unrecorded_entry *)entry)->record);
        recycle(entry);
    }
    STORE(has_unrecorded_counts, false);
    tables_unlock();
}

static struct unrecorded_entry *new_entry(uint64_t key, struct spool_unrecorded record)
{
    struct unrecorded_entry *entry = (struct unrecorded_entry *)free_list;

    if (entry != NULL)
        free_list = free_list->next;
    else if ((entry = memory_resize(NULL, sizeof *entry)) == NULL)
        return NULL;
    entry->record = record;
    table_add(&entries, &entry->entry, key);
    STORE(has_unrecorded_counts, true);
    return entry;
}

static void add(const struct mpi_call *call, uint64_t key, struct spool_unrecorded record)
{
    tables_lock();
    struct unrecorded_entry *entry = table_find(&entries, key);
    if (entry != NULL)
        entry->record.count += record.count;
    else
        entry = new_entry(key, record);
    bool is_full = entries.count >= MAX_ENTRIES;
    tables_unlock();

    if (entry == NULL)
        unrecorded_lose_count();
    if (is_full)
        unrecorded_write_counts(call);
}

void unrecorded_count(const struct mpi_call *call, enum spool_unrecorded_kind kind,
                      const struct spool_message *message)
{
    uint64_t key = spool_mix((uint64_t)kind << 32 | message->comm,
                             (uint64_t)message->peer << 32 | message->tag);

    add(call, key, record_of(kind, 1, 0, message));
}

void unrecorded_receive_posted(const struct mpi_call *call, const struct spool_message *wanted,
                               uint64_t request)
{
    add(call, request, record_of(SPOOL_OPEN_RECEIVE, 0, request, wanted));
}

void unrecorded_request_ended(const struct mpi_call *call, uint64_t request,
                              const struct spool_message *message)
{
    tables_lock();
    struct table_entry *unwritten = table_take(&entries, request);
    if (unwritten != NULL)
        recycle(unwritten);
    tables_unlock();

    if (unwritten == NULL)
        write_record(thread_of(call), record_of(SPOOL_ENDED_REQUEST, 1, request, message));
    else if (message != NULL)
        unrecorded_count(call, SPOOL_UNRECORDED_RECEIVES, message);
}

/* The message may not have arrived yet, so it must not become part of a count. */
void unrecorded_receive_abandoned(const struct mpi_call *call, uint64_t request,
                                  const struct spool_message *wanted)
{
    unrecorded_flush(call);
    write_record(thread_of(call), record_of(SPOOL_ENDED_REQUEST, 1, request, wanted));
}

void unrecorded_lose_count(void)
{
    write_record(thread_of(NULL), record_of(SPOOL_LOST_COUNT, 0, 0, NULL));
}
