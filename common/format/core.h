/* How a stream's words encode events and definitions, and the kinds of both that belong to no
 * adapter. layout.h says what a stream is.
 *
 * An event is an entry into a region, an exit from one, or a "record", which is any other event.
 * A region is a function or anything else that can be entered. Each event starts with one word:
 *
 *                   bits 63-32   31-16   15-2    1-0
 *   entry or exit   delta        region          SPOOL_ENTER or SPOOL_LEAVE
 *   record          delta        kind    words   SPOOL_RECORD
 *
 * The delta is the ticks since the stream's previous event. The lower half is called the event's
 * "code". A record's payload follows, padded with zeros to the length that "words" gives.
 *
 * A "definition" describes something that events refer to by its id, or states a fact about the
 * process. It has no time. It starts with one word too, which has the payload's size in bytes in
 * its upper half and the kind in its lower. The payload is padded to whole words.
 *
 * In this folder, the comment on a kind names its payload. A text ends with a zero byte. */
#ifndef TPROF_FORMAT_CORE_H
#define TPROF_FORMAT_CORE_H
#include "common/format/kinds.h"

#include <stdint.h>

enum spool_type {
    SPOOL_ENTER = 1,
    SPOOL_LEAVE,
    SPOOL_RECORD
};

/* These make a code and take it apart. SPOOL_WORDS gives the words that a payload needs. */
#define SPOOL_WORDS(bytes) (((bytes) + 7) / 8)
#define SPOOL_REGION_CODE(type, region) ((uint32_t)(region) << 2 | (type))
#define SPOOL_RECORD_CODE(kind, words)                                                             \
    ((uint32_t)(kind) << 16 | (uint32_t)(words) << 2 | SPOOL_RECORD)

#define SPOOL_TYPE_OF(code) ((code)&3)
#define SPOOL_REGION_OF(code) ((code) >> 2)
#define SPOOL_WORDS_OF(code) ((code) >> 2 & 0x3fff)
#define SPOOL_KIND_OF(code) ((uint16_t)((code) >> 16))

/* No process has more ids in one enum tprof_id_space, or more streams. */
#define SPOOL_MAX_ID (UINT32_C(1) << 26)
#define SPOOL_MAX_STREAMS (UINT32_C(1) << 22)

/* A "code address" stays meaningful after its process has gone. Its lower bits are an address as
 * the file of a module has it, and the bits above hold 1 + that module's number. Outside any module
 * the upper bits are 0, and the lower ones are the address in memory. */
#define SPOOL_ADDRESS_BITS 48

enum spool_core_record {
    SPOOL_TIME,     /* uint64_t: the time in full, where a delta cannot give it */
    SPOOL_CALLS,    /* uint64_t: how many calls the next entry stands for, if not 1 */
    SPOOL_FOLD,     /* struct spool_fold */
    SPOOL_PAUSE,    /* no payload: this thread paused the whole process */
    SPOOL_RESUME,   /* no payload: this thread ended the pause */
    SPOOL_COUNTERS, /* uint64_t[]: the counters at the entry or exit that follows */
    SPOOL_GAUGE,    /* struct spool_gauge */
    /* No payload: the thread has ended, with all its calls. Another may go on in this stream. */
    SPOOL_THREAD_END,
    /* These two occur only in a stream's state (piece.h). */
    SPOOL_OPEN,      /* struct spool_open */
    SPOOL_STATE_END, /* struct spool_state_end */
};

/* A "fold" stands for calls of one region that did nothing, such as failed polls, with their number
 * and summed time. They began at this record's time or later, and ended before the next event that
 * is not a fold. */
struct spool_fold {
    uint64_t region, calls, ticks;
};

/* A new value of a metric that is a gauge, such as the size of the heap. */
struct spool_gauge {
    uint64_t metric, value;
};

/* Says more of the call or scope that the event before it has opened. Its times are in full. */
struct spool_open {
    uint64_t enter, calls;
    uint64_t children;  /* the ticks in the calls from it that have returned */
    uint64_t accounted; /* those of its own ticks that some slice has already */
};

struct spool_state_end {
    uint64_t last_call; /* the time of the latest entry or exit */
    uint64_t reached;   /* the time up to which the events are summed */
    uint64_t calls;     /* how many the next entry stands for */
};

enum spool_core_definition {
    SPOOL_MODULE,    /* struct spool_module, then its path */
    SPOOL_REGION,    /* struct spool_region, then its name or prefix */
    SPOOL_METRIC,    /* struct spool_metric, then each member's name and unit */
    SPOOL_THROTTLED, /* struct spool_throttled */
    SPOOL_PROPERTY,  /* two texts: a name from names.h without its prefix, and a value */
    SPOOL_COMMAND,   /* texts: the program and its arguments */
    SPOOL_LOCATION,  /* only in a digest: the converter's struct spool_location */

    SPOOL_FILTER,         /* texts: the pattern of each rule of the filter */
    SPOOL_FILTER_MATCHES, /* uint32_t[]: rules that have matched, numbered from 1 */
    SPOOL_DETAIL,         /* struct spool_detail; the last one counts */
    SPOOL_EDGE,           /* struct schedule_edge (schedule.h) */
    /* These two are only in the digest of a summed process. totals.h has their structs. */
    SPOOL_SUMMED,        /* uint64_t step, then schedule_edge[] */
    SPOOL_SUMMED_STREAM, /* totals_stream, with its number as the location; totals_stretch[] */

    SPOOL_SHARED_STREAM, /* uint32_t: a stream that has several threads, one after the other */
    SPOOL_PROGRAM,       /* struct spool_module, whose number is unused, then the program's path */
    SPOOL_LIBRARY,       /* text: the resolved path of a library that the process has loaded */
};

#define SPOOL_ALL_DETAIL UINT64_MAX

/* Which single events the process keeps. A spool without this keeps all. */
struct spool_detail {
    uint64_t room;           /* their bytes in the archive, or SPOOL_ALL_DETAIL */
    uint64_t origin_wall_ns; /* when the run began; all its processes have the same */
    uint64_t from_ns, to_ns; /* the one stretch of the run that the user chose; else zeros */
};

/* A module is the program or a shared library. */
struct spool_module {
    uint32_t number, build_id_size;
    uint8_t build_id[32];
};

/* Where a region's name comes from. Addresses get their names only in the converter. */
enum spool_region_form {
    SPOOL_NAMED,     /* the text after the definition */
    SPOOL_FUNCTION,  /* the function at `address` */
    SPOOL_CONSTRUCT, /* that text, then the place of the call that returns to `address` */
    SPOOL_CALL_SITE, /* the region `base`, entered by the call that returns to `address` */
};

struct spool_region {
    uint32_t id, base;
    uint64_t address;        /* a code address */
    uint32_t form;           /* enum spool_region_form */
    uint16_t paradigm, role; /* enum tprof_paradigm and enum tprof_role */
};

/* The first region of every process: .application, the root of its call tree. */
#define SPOOL_ROOT_REGION 1

/* A metric is either one gauge, or all counters of the process, which are then its `members`. */
struct spool_metric {
    uint32_t id, is_gauge, members, unused;
};

/* From `time` on, this function was no longer recorded, because it was too frequent and too short.
 * Calls that were open then may have no exit. */
struct spool_throttled {
    uint64_t region, time;
};

#endif
