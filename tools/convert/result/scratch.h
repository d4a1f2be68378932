/* Folders under TMPDIR that do not outlive the process. */
#ifndef TPROF_CONVERT_RESULT_SCRATCH_H
#define TPROF_CONVERT_RESULT_SCRATCH_H

/* Like make_scratch_folder. If the folder is still there when the process exits, or when SIGHUP,
 * SIGINT, SIGQUIT or SIGTERM ends it, it is deleted then. */
char *scratch_new(void);

#endif
