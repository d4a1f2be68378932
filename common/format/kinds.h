/* The numbers that adapters and the converter share. They are stored in spools: add, never
 * renumber. */
#ifndef TPROF_FORMAT_KINDS_H
#define TPROF_FORMAT_KINDS_H

/* Records and definitions (core.h) come in families. Each has a header in this folder with its
 * kinds and their payloads, and a `struct family` in the converter. A payload is a struct of
 * fixed-width integers with no padding; a text or an array may follow it. */
enum tprof_family {
    TPROF_FAMILY_CORE,
    TPROF_FAMILY_MPI,
    TPROF_FAMILY_THREADS,
    TPROF_FAMILY_IO,
    TPROF_FAMILY_SAMPLES,
    TPROF_FAMILY_MEMORY,
    TPROF_FAMILY_DEVICES,
    TPROF_FAMILIES
};

/* A kind has its family in the upper byte, and its number within the family in the lower. */
#define TPROF_KIND(family, number) ((family) << 8 | (number))
#define TPROF_FAMILY_OF(kind) ((kind) >> 8)

/* The largest payload of a record, in bytes. A definition may be of any size. */
#define TPROF_MAX_PAYLOAD 4096

/* The most counters that a process can record. */
#define TPROF_MAX_COUNTERS 10

/* The things that events refer to by an id. Each process counts the ids of each space on its own,
 * and the converter maps them to ids for the whole run. */
enum tprof_id_space {
    TPROF_ID_REGION,
    TPROF_ID_COMM,
    TPROF_ID_GROUP,
    TPROF_ID_WINDOW,
    TPROF_ID_IO_FILE,
    TPROF_ID_IO_HANDLE,
    TPROF_ID_METRIC,
    TPROF_ID_SPACES = 12 /* the process's header has room for this many */
};

/* As in OTF2, a region's paradigm says which interface it belongs to. */
enum tprof_paradigm {
    TPROF_PARADIGM_NONE,
    TPROF_PARADIGM_TRACER,
    TPROF_PARADIGM_COMPILER,
    TPROF_PARADIGM_USER,
    TPROF_PARADIGM_MPI,
    TPROF_PARADIGM_OPENMP,
    TPROF_PARADIGM_PTHREAD,
    TPROF_PARADIGM_OPENCL,
    TPROF_PARADIGMS
};

/* As in OTF2, a region's role says what it does. */
enum tprof_role {
    TPROF_ROLE_FUNCTION,
    TPROF_ROLE_ARTIFICIAL,
    TPROF_ROLE_CODE,
    TPROF_ROLE_WRAPPER,
    TPROF_ROLE_POINT2POINT,
    TPROF_ROLE_BARRIER,
    TPROF_ROLE_COLL_ONE2ALL,
    TPROF_ROLE_COLL_ALL2ONE,
    TPROF_ROLE_COLL_ALL2ALL,
    TPROF_ROLE_COLL_OTHER,
    TPROF_ROLE_RMA,
    TPROF_ROLE_FILE_IO,
    TPROF_ROLE_FILE_IO_METADATA,
    TPROF_ROLE_PARALLEL,
    TPROF_ROLE_LOOP,
    TPROF_ROLE_SECTIONS,
    TPROF_ROLE_SINGLE,
    TPROF_ROLE_MASTER,
    TPROF_ROLE_WORKSHARE,
    TPROF_ROLE_CRITICAL,
    TPROF_ROLE_CRITICAL_SBLOCK,
    TPROF_ROLE_ORDERED,
    TPROF_ROLE_ATOMIC,
    TPROF_ROLE_IMPLICIT_BARRIER,
    TPROF_ROLE_TASK,
    TPROF_ROLE_TASK_UNTIED,
    TPROF_ROLE_TASK_CREATE,
    TPROF_ROLE_TASK_WAIT,
    TPROF_ROLE_THREAD_CREATE,
    TPROF_ROLE_THREAD_WAIT,
    TPROF_ROLE_DATA_TRANSFER,
    TPROF_ROLES
};

/* Why events were not recorded. */
enum tprof_loss {
    TPROF_LOSS_STOPPED, /* recording had stopped: no room, or an error */
    TPROF_LOSS_REENTRY, /* a signal handler interrupted the recorder */
    TPROF_LOSS_LIMIT,   /* a limit of the recorder was reached, or memory ran out */
    TPROF_LOSSES
};

#endif
