/* Where each version of CPython keeps what a sample needs, in a 64-bit build with the GIL. All
 * numbers are offsets in bytes. test/python/programs/layout.c compares them with the headers. */
#ifndef TPROF_PYTHON_LAYOUTS_H
#define TPROF_PYTHON_LAYOUTS_H
#include "libtrace/sampler/python/line_table.h"

/* These are the same in all known versions. */
enum {
    OBJECT_TYPE = 8,
    OBJECT_LENGTH = 16, /* of a str, of bytes, and of a code object's instructions */
    TYPE_NAME = 24,
    TYPE_BASIC_SIZE = 32,
    TYPE_FLAGS = 168,
    BYTES_CONTENT = 32,
    STR_STATE = 32,
};

enum {
    TYPE_IS_BYTES = 1 << 27,
    TYPE_IS_STR = 1 << 28,
    OWNED_BY_GENERATOR = 1,
    OWNED_BY_C_STACK = 3,
};

/* How to tell which call of the evaluation function runs a Python frame. */
enum frame_linkage {
    ONE_FRAME_A_CALL,
    BY_CFRAMES, /* each call has a _PyCFrame on its stack, which points to its innermost frame */
    BY_SHIMS,   /* each call has a frame on its stack, which precedes those that it runs */
};

struct python_layout {
    unsigned minor;
    enum frame_linkage linkage;
    uint32_t (*line_at)(const struct line_table *table, size_t offset);
    struct {
        uint16_t id;
        uint16_t cframe; /* 0 if the state itself points to the innermost frame */
        uint16_t frame;  /* in the _PyCFrame, if there is one */
        uint16_t previous_cframe;
    } thread;
    struct {
        uint16_t previous, code;
        uint16_t instruction;
        uint16_t instruction_unit; /* 0 if `instruction` is a pointer, and not an index */
        uint16_t owner;
    } frame;
    struct {
        uint16_t size; /* where its instructions begin, if it holds them itself */
        uint16_t name, file, first_line, line_table, first_traceable;
    } code;
    struct {
        uint16_t ascii_size, compact_size;
    } str;
};

/* Returns the layout of Python 3.`minor`, or NULL. */
const struct python_layout *python_layout_of(unsigned minor);

#endif
