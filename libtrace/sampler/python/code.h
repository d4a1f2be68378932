/* Turning one frame of the interpreter into a word of a sampled stack: its function and its line.
 * The frame may be half built, or freed already, so every object is checked before it is read. */
#ifndef TPROF_PYTHON_CODE_H
#define TPROF_PYTHON_CODE_H
#include "libtrace/sampler/checked_memory.h"
#include "libtrace/sampler/python/interpreter.h"

#define KNOWN_FRAMES 16
#define KNOWN_LINES 64

/* One thread's state, which is zero at first. */
struct code_reader {
    const struct python_interpreter *interpreter;
    int pid;

    /* These two last for one sample. The second makes a recursion cheap. */
    struct checked_memory memory;
    struct known_frame {
        uintptr_t code;
        intptr_t offset;
        uint64_t word;
    } frames[KNOWN_FRAMES];

    /* What was found in long line tables, such as that of a script's top level. */
    struct known_line {
        const uint8_t *table;
        size_t size, offset;
        uint32_t function, line;
    } lines[KNOWN_LINES];
};

/* Call it at the start of each sample. */
void code_reader_begin(struct code_reader *reader, const struct python_interpreter *interpreter);

/* Returns the frame's samples_python_frame, or 0 for a frame that no traceback would show. */
uint64_t code_reader_word(struct code_reader *reader, uintptr_t frame);

#endif
