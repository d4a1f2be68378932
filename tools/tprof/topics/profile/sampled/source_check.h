/* Tells whether a source file still is the one whose lines were sampled. */
#ifndef TPROF_TOPICS_PROFILE_SAMPLED_SOURCE_CHECK_H
#define TPROF_TOPICS_PROFILE_SAMPLED_SOURCE_CHECK_H
#include "tools/tprof/reader/trace.h"

enum source_state {
    SOURCE_SAME,     /* as far as can be told */
    SOURCE_NEWER,    /* than the run, and the result has no checksum to compare */
    SOURCE_CHANGED,  /* since the run */
    SOURCE_OUTDATED, /* it had been edited already when the result was written */
};

/* `samples` is samples.otf2, and `file` is as its sites have it. `text` was read from `path`. */
enum source_state source_check(const struct trace *samples, const char *file, const char *path,
                               const char *text);

#endif
