/* Running tprof-convert, which turns this process's spool into OTF2.
 *
 * It is a process of its own for two reasons. That keeps libotf2 and libdw, with their memory and
 * their faults, out of the program. And it works when the program's heap is unfit for use. */
#ifndef TPROF_RECORD_CONVERTER_H
#define TPROF_RECORD_CONVERTER_H

/* Notes the converter's path and environment, before the program can change them. */
void converter_locate(void);

/* Runs the converter and waits for it. The process must be ending. Safe in a signal handler. */
void converter_run(void);

#endif
