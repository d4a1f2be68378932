#include "tools/tprof/reader/progress.h"

#include "common/format/clock.h"

#include <stdio.h>
#include <unistd.h>

static const char FULL[] = "##############################";
static const double FIRST_DELAY = 0.3, INTERVAL = 0.1;

static double now(void)
{
    return (double)clock_ns(CLOCK_MONOTONIC) / NS_PER_SECOND;
}

void progress_start(struct progress *progress, double total)
{
    *progress = (struct progress){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .total = total,
                                  .next_drawing = now() + FIRST_DELAY,
                                  .enabled = isatty(STDERR_FILENO)};
}

void progress_add(struct progress *progress, uint64_t done)
{
    const int width = sizeof FULL - 1;

    if (!progress->enabled)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->done += (double)done;
    if (now() >= progress->next_drawing) {
        double share = progress->done < progress->total ? progress->done / progress->total : 1;

        fprintf(stderr, "\rtprof: reading [%-*.*s] %3.0f%%", width, (int)(share * width), FULL,
                100 * share);
        progress->next_drawing = now() + INTERVAL;
        progress->drawn = true;
    }
    pthread_mutex_unlock(&progress->lock);
}

void progress_end(struct progress *progress)
{
    if (progress->drawn)
        fprintf(stderr, "\r%*s\r", (int)sizeof FULL + 22, "");
}
