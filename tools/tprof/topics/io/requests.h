/* Non-blocking operations in totals that completed on another thread than they began on. The totals
 * have their file, direction and size, but not the call that began them. */
#ifndef TPROF_TOPICS_IO_REQUESTS_H
#define TPROF_TOPICS_IO_REQUESTS_H
#include "tools/tprof/topics/io/result.h"

/* A struct of all zeros is empty. */
struct io_requests {
    /* By where they began. `calls` is their number, less those that the same thread completed. */
    struct io_entry_table begun;
    struct io_entry_table completed; /* by io_request_kind */
};

/* The key without what the completing thread does not know. */
struct io_entry_key io_request_kind(struct io_entry_key key);

/* Adds `part` to `all`, and frees it. */
void io_requests_merge(struct io_requests *all, struct io_requests *part);

/* Adds the completions to the result, each to the calls that have begun operations of its kind. One
 * that has none began before the view, and in a phase it does not count. */
void io_requests_place(struct io_requests *requests, bool is_phase, struct io_result *result);

void io_requests_free(struct io_requests *requests);

#endif
