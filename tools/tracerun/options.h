/* tracerun's command line. Each option of the recorder becomes an environment variable. */
#ifndef TPROF_TRACERUN_OPTIONS_H
#define TPROF_TRACERUN_OPTIONS_H
#include "common/settings/settings.h"

/* The exit status after a wrong option. */
#define WRONG_CALL 2

/* Sets the variables, reads `settings` from the environment, and returns the program with its
 * arguments. It exits after a wrong option, and after one such as --help that only prints. */
char **options_read(int argc, char **argv, struct tprof_settings *settings, bool *allows_shell);

#endif
