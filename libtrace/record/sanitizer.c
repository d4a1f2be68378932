#include "libtrace/record/sanitizer.h"

#include "libtrace/adapter.h"
#include "libtrace/record/signal_loan.h"

/* The test for the recorder's own races defines this, so that nothing is hidden. */
#ifndef TPROF_SHOW_TO_SANITIZER
#define TPROF_SHOW_TO_SANITIZER 0
#endif

/* These are NULL unless the sanitizer's runtime is loaded. The first two cover reads too. */
#define FROM_SANITIZER __attribute__((weak, visibility("default")))
FROM_SANITIZER void AnnotateIgnoreWritesBegin(const char *file, int line);
FROM_SANITIZER void AnnotateIgnoreWritesEnd(const char *file, int line);
FROM_SANITIZER void *__tsan_get_current_fiber(void);
/* Each sanitizer's runtime has this. */
FROM_SANITIZER void __sanitizer_set_report_path(const char *path);

/* A sanitizer that is linked into the program meets a new thread only after tprof has. Until then
 * it ignores the thread, and must not be called on it. */
static TPROF_THREAD_LOCAL bool is_unknown_thread;

void tprof_set_thread_starting(bool is_starting)
{
    if (is_starting)
        loan_in_new_thread();
    is_unknown_thread =
        is_starting && __tsan_get_current_fiber != NULL && __tsan_get_current_fiber() == NULL;
}

bool sanitizer_is_loaded(void)
{
    return __sanitizer_set_report_path != NULL;
}

bool sanitizer_delays_signals(void)
{
    return __tsan_get_current_fiber != NULL;
}

static bool must_hide(void)
{
    return AnnotateIgnoreWritesBegin != NULL && !is_unknown_thread && !TPROF_SHOW_TO_SANITIZER;
}

void sanitizer_look_away(void)
{
    if (must_hide())
        AnnotateIgnoreWritesBegin("", 0);
}

void sanitizer_look_again(void)
{
    if (must_hide())
        AnnotateIgnoreWritesEnd("", 0);
}
