/* The names inside a result's spool folder. doc/format.md says what each is for. */
#ifndef TPROF_FORMAT_LAYOUT_H
#define TPROF_FORMAT_LAYOUT_H

#define RESULT_ANCHOR "traces.otf2"
#define SPOOL_FOLDER "traces.spool"

#define SPOOL_KEY SPOOL_FOLDER "/key"
#define SPOOL_JOB SPOOL_FOLDER "/job"
#define SPOOL_LOCK SPOOL_FOLDER "/lock"
#define SPOOL_KEPT SPOOL_FOLDER "/kept"
#define SPOOL_WARNED SPOOL_FOLDER "/warned"
#define SPOOL_SELECTION SPOOL_FOLDER "/selection"
#define SPOOL_LIVE SPOOL_FOLDER "/live"
#define SPOOL_CLAIMS SPOOL_FOLDER "/claims"
#define SPOOL_PROCESSES SPOOL_FOLDER "/processes"

/* In a process's folder, which is named TOKEN.IMAGE: its token in live/, and how many of its
 * programs before this one were traced. */
#define SPOOL_HEADER "process"
#define SPOOL_DIGEST "digest"

/* TOKEN SPOOL_FORKED, a file among those folders: a child that has recorded nothing so far. */
#define SPOOL_FORKED ".forked"

/* SPOOL_SPARE N: the buffer of a thread that has ended, kept for the next one. */
#define SPOOL_SPARE "spare-"
#define SPOOL_MAX_SPARES 16

/* The stream that holds the definitions. The others count from 0, the main thread. */
#define SPOOL_DEFINITIONS_STREAM 4294967295U

/* Beside a result with a default name, while the run lasts: NAME_LINK KEY, a link that tells all
 * programs of the run the name that the first of them chose. */
#define RESULT_NAME_LINK ".tprof-"

#endif
