/* Lists the program and the libraries that this process loads, as it loads them, so that a run that
 * is killed has them too. Call these without the recorder's lock, since they take the loader's. */
#ifndef TPROF_RECORD_SETUP_LIBRARIES_H
#define TPROF_RECORD_SETUP_LIBRARIES_H

/* Defines those that are loaded by now. From then on, tprof_notice_libraries adds the new ones. */
void libraries_start(void);

/* MPI_Init tries many plugins and unloads most of them, so the list waits for this call. */
void libraries_after_mpi_init(void);

#endif
