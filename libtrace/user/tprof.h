/* Named phases, pausing and resuming, for a program that tprof may trace.
 *
 * The program needs no library for this header: the calls do nothing unless it is built with
 * tracecc or started by tracerun. You may copy the header into your project (MIT licence). */
#ifndef TPROF_H
#define TPROF_H

#ifdef __cplusplus
extern "C" {
#endif

#define TPROF_OPTIONAL_ __attribute__((__weak__, __visibility__("default")))

/* Begins a phase on the calling thread. It appears in every report like a function. */
void tprof_begin(const char *name) TPROF_OPTIONAL_;
/* Ends the phase of that name, and any phase that is still open inside it. This need not be in the
 * function that began it. */
void tprof_end(const char *name) TPROF_OPTIONAL_;

/* Stop and restart recording in the whole process. They do not nest. */
void tprof_pause(void) TPROF_OPTIONAL_;
void tprof_resume(void) TPROF_OPTIONAL_;

#ifndef TPROF_DEFINING_CALLS_
#define TPROF_INLINE_ static __inline__ __attribute__((__no_instrument_function__, __unused__))

TPROF_INLINE_ void tprof_begin_if_traced(const char *name)
{
    if (tprof_begin)
        tprof_begin(name);
}

TPROF_INLINE_ void tprof_end_if_traced(const char *name)
{
    if (tprof_end)
        tprof_end(name);
}

TPROF_INLINE_ void tprof_pause_if_traced(void)
{
    if (tprof_pause)
        tprof_pause();
}

TPROF_INLINE_ void tprof_resume_if_traced(void)
{
    if (tprof_resume)
        tprof_resume();
}

#define tprof_begin tprof_begin_if_traced
#define tprof_end tprof_end_if_traced
#define tprof_pause tprof_pause_if_traced
#define tprof_resume tprof_resume_if_traced
#endif

#ifdef __cplusplus
}
#endif

#endif
