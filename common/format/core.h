/* How a stream's words encode events, and the recorder's own records and definitions.
 *
 * An event starts with one word. Its upper half is the ticks since the stream's previous event.
 * Its lower half has the type in its lowest two bits, and above them either a region, or a record's
 * length in words (14 bits) and kind (16 bits). The record's payload follows.
 *
 * A definition starts with one word too: its size in bytes in the upper half and its kind in the
 * lower. Its payload is padded to whole words. */
#ifndef TPROF_FORMAT_CORE_H
#define TPROF_FORMAT_CORE_H
#include "common/format/kinds.h"

#include <stdint.h>

enum spool_type {
    SPOOL_ENTER = 1,
    SPOOL_LEAVE,
    SPOOL_RECORD
};

#define SPOOL_WORDS(bytes) (((bytes) + 7) / 8)
#define SPOOL_REGION_CODE(type, region) ((uint32_t)(region) << 2 | (type))
#define SPOOL_RECORD_CODE(kind, words)                                                             \
    ((uint32_t)(kind) << 16 | (uint32_t)(words) << 2 | SPOOL_RECORD)

#define SPOOL_TYPE_OF(code) ((code)&3)
#define SPOOL_REGION_OF(code) ((code) >> 2)
#define SPOOL_WORDS_OF(code) ((code) >> 2 & 0x3fff)
#define SPOOL_KIND_OF(code) ((uint16_t)((code) >> 16))

/* No process has more ids in one space. */
#define SPOOL_MAX_ID (UINT32_C(1) << 26)
#define SPOOL_MAX_STREAMS (UINT32_C(1) << 22)

/* A code address has 1 + the module's number above these bits, or 0 outside any module. */
#define SPOOL_ADDRESS_BITS 48

enum spool_core_record {
    SPOOL_TIME,     /* uint64_t: the time itself, after a gap too long for a delta */
    SPOOL_CALLS,    /* uint64_t: the count of the entry that follows */
    SPOOL_FOLD,     /* struct spool_fold */
    SPOOL_PAUSE,    /* nothing */
    SPOOL_RESUME,   /* nothing */
    SPOOL_COUNTERS, /* uint64_t[]: the counters at the entry or exit that follows */
    SPOOL_GAUGE,    /* struct spool_gauge */
};

/* Calls that began at this record's time or later, and ended before the next other record. */
struct spool_fold {
    uint64_t region, calls, ticks;
};

struct spool_gauge {
    uint64_t metric, value;
};

enum spool_core_definition {
    SPOOL_MODULE,    /* struct spool_module, then its path */
    SPOOL_REGION,    /* struct spool_region, then its name or prefix */
    SPOOL_METRIC,    /* struct spool_metric, then each member's name and unit */
    SPOOL_THROTTLED, /* struct spool_throttled */
    SPOOL_PROPERTY,  /* a name and a value */
    SPOOL_COMMAND,   /* the program and its arguments */
    SPOOL_LOCATION,  /* in a digest only: struct spool_location */
};

struct spool_module {
    uint32_t number, build_id_size;
    uint8_t build_id[32];
};

enum spool_region_form {
    SPOOL_NAMED,
    SPOOL_FUNCTION,  /* the function at `address` */
    SPOOL_CONSTRUCT, /* named after the call that returns to `address` */
    SPOOL_CALL_SITE, /* the region `base`, entered by the call that returns to `address` */
};

struct spool_region {
    uint32_t id, base;
    uint64_t address;
    uint32_t form;
    uint16_t paradigm, role;
};

/* The first region of every process. */
#define SPOOL_ROOT_REGION 1

struct spool_metric {
    uint32_t id, is_gauge, members, unused;
};

struct spool_throttled {
    uint64_t region, time;
};

#endif
