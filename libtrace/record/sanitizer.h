/* Hiding the recorder from a ThreadSanitizer that the program was built with.
 *
 * The sanitizer sees what the recorder's calls of the C library read and write, but not the lock
 * that orders them, and would report races. Telling it of the lock would order the program's own
 * threads too, and hide their true races. */
#ifndef TPROF_RECORD_SANITIZER_H
#define TPROF_RECORD_SANITIZER_H
#include <stddef.h>

/* These are NULL unless the sanitizer's runtime is loaded. Despite their names, they cover reads
 * too. */
__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesBegin(const char *, int);
__attribute__((weak, visibility("default"))) void AnnotateIgnoreWritesEnd(const char *, int);

/* The test for the recorder's own races defines this, so that nothing is hidden. */
#ifndef TPROF_SHOW_TO_SANITIZER
#define TPROF_SHOW_TO_SANITIZER 0
#endif

static inline void sanitizer_look_away(void)
{
    if (!TPROF_SHOW_TO_SANITIZER && AnnotateIgnoreWritesBegin != NULL)
        AnnotateIgnoreWritesBegin("", 0);
}

static inline void sanitizer_look_again(void)
{
    if (!TPROF_SHOW_TO_SANITIZER && AnnotateIgnoreWritesEnd != NULL)
        AnnotateIgnoreWritesEnd("", 0);
}

#endif
