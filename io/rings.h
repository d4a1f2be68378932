/* Notices io_uring and Linux's own asynchronous I/O, and says in the result that their bytes are
 * missing. Both work by raw system calls, but each maps a ring that /proc/self/maps shows. */
#ifndef TPROF_IO_RINGS_H
#define TPROF_IO_RINGS_H

/* Call it before a file is closed through which no wrapper has seen data move. It looks only as
 * often as takes a hundredth of the run's time. */
void rings_look_at_idle_file(void);

/* Call it when the process ends, if that has had any file. */
void rings_look(void);

#endif
