/* Stores what this process runs on, apart from its libraries (libraries.h). Both need the lock. */
#ifndef TPROF_RECORD_SETUP_SETUP_H
#define TPROF_RECORD_SETUP_SETUP_H

/* Stores the tuning variables, as the process found them at its start. */
void setup_store_variables(void);

/* Stores the processor's model, the launcher's name and the job's id. The process must have its
 * files. */
void setup_store_machine(void);

#endif
