/* The names of the files in a spool. Start here to learn the spool's format.
 *
 * A "result" is the directory of one run. Its "spool" is the folder into which the traced processes
 * write their raw events. The converter turns the spool into the OTF2 archive, and then deletes it.
 *
 *   RESULT/traces.spool/
 *       key, job, claims/, live/ …        how the run's processes find each other; see below
 *       processes/TOKEN.IMAGE/            one folder for each process
 *           process                       its header (process.h)
 *           N.buffer, N.spool             its stream N (process.h, pack.h)
 *           N.totals, N.windows, N.tail0, N.tail1    what is kept of a long stream (piece.h)
 *           N.evt, digest                 what replaces the streams once they are converted
 *
 * A "stream" is a sequence of 8-byte words. Each thread has one for its events, and each process
 * has one for its definitions; core.h says how words encode both. A process's "digest" is the file
 * that converting it leaves for the merge into one archive: its header, its definitions and a
 * summary of each stream. Numbers are in the byte order of the machine that wrote them.
 *
 * doc/format.md also lists the files that only the converter uses. */
#ifndef TPROF_FORMAT_LAYOUT_H
#define TPROF_FORMAT_LAYOUT_H

/* The main file of the finished archive, and the spool. Both lie in the result. */
#define RESULT_ANCHOR "traces.otf2"
#define SPOOL_FOLDER "traces.spool"
/* The archive's folder of event files. Its time of modification is the run's start. */
#define RESULT_EVENTS "traces"
/* The folder of totals (totals.h), if some process has too many events to keep them all. */
#define RESULT_TOTALS "traces.totals"

/* Holds the key of the launch that owns the result. A launch is one run of mpirun or the like.
 * Its time of modification is the start of the run, on the clock of the process that wrote it. */
#define SPOOL_KEY SPOOL_FOLDER "/key"
/* Holds the key of the launch whose MPI job is in the result. It appears at the first MPI_Init. */
#define SPOOL_JOB SPOOL_FOLDER "/job"
/* With this appended, the names of those two files and of `selection` are folders, by which the
 * processes agree on who writes each. */
#define SPOOL_ACCEPTED ".accepted"
/* Exists once the run has a process that is more than a helper: see `is_kept` in process.h. */
#define SPOOL_KEPT SPOOL_FOLDER "/kept"
/* Exists once some process has said that recording stopped or converting failed, so that the others
 * do not repeat it. */
#define SPOOL_WARNED SPOOL_FOLDER "/warned"
/* The same for the warning that the disk is nearly full. */
#define SPOOL_SHORT_OF_DISK SPOOL_FOLDER "/short-of-disk"
/* Holds the value of --ranks, if that was given. */
#define SPOOL_SELECTION SPOOL_FOLDER "/selection"
#define SPOOL_MAX_SELECTION (1 << 20)
/* Has an empty file, named by its token (identity.h), for each process that the archive must wait
 * for. The process whose rmdir of this folder succeeds is the last to end, and finishes the
 * archive. */
#define SPOOL_LIVE SPOOL_FOLDER "/live"
/* Has the empty files slot-N and rank-N, which say that the launcher's rank N has entered the
 * result and the MPI job. */
#define SPOOL_CLAIMS SPOOL_FOLDER "/claims"
/* Has copies of the run's binaries, which the watcher (watch.h) makes. */
#define SPOOL_MODULES SPOOL_FOLDER "/modules"
/* Has a file for each note about the whole run: the name of a property, a blank, and its text. */
#define SPOOL_NOTES SPOOL_FOLDER "/notes"
#define SPOOL_MAX_NOTE 4096
/* Has a folder TOKEN.IMAGE for each process. IMAGE counts from 0, and rises with each exec. */
#define SPOOL_PROCESSES SPOOL_FOLDER "/processes"
/* Exists while the spool is about to be deleted. A process looks for it after it has made its token
 * or its folder, and withdraws if it is there. */
#define SPOOL_CLOSED SPOOL_PROCESSES "/.closed"

/* Files in a process's folder. */
#define SPOOL_HEADER "process"
#define SPOOL_DIGEST "digest"
#define SPOOL_TOTALS "totals" /* beside the digest, if the process was summed (totals.h) */

/* The file TOKEN.forked, beside those folders, stands for a forked child that has recorded nothing
 * so far. */
#define SPOOL_FORKED ".forked"

/* The file spare-N, among the buffers, is that of a thread that has ended. The next new thread
 * takes it over. */
#define SPOOL_SPARE "spare-"
#define SPOOL_MAX_SPARES 16

/* The number of the stream of definitions. The others count from 0, which is the main thread. */
#define SPOOL_DEFINITIONS_STREAM 4294967295U
/* Definitions that are renewed from time to time have streams from this number on. Each has all
 * that is still needed of the one before, and only the last two exist. */
#define SPOOL_FIRST_RENEWED_STREAM 2147483648U

/* While a run with a default name lasts, the symbolic link .tprof-KEY lies beside its result. It
 * tells all programs of the run which of them the result is named after. */
#define RESULT_NAME_LINK ".tprof-"

#endif
