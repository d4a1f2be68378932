/* The summary that tracerun --summary asks for. tprof makes it, in a process of its own. */
#ifndef TPROF_CONVERT_RESULT_SUMMARY_H
#define TPROF_CONVERT_RESULT_SUMMARY_H

/* Returns the lines of the summary of a finished result, or one line on why there is none, to be
 * freed. Each begins with "tprof: ". `tprof` is the program's path. */
char *summary_of(const char *result, const char *tprof);

#endif
