/* Defines the paths and handles of file I/O for the adapters, and keeps their number within the
 * limits of common/format/io.h. */
#ifndef TPROF_RECORD_FILE_IDS_H
#define TPROF_RECORD_FILE_IDS_H

/* Call it when the process has got its files, which lack the definitions of a parent. Needs the
 * lock. */
void file_ids_start(void);

#endif
