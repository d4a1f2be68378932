/* The characters of a Python str. */
#ifndef TPROF_PYTHON_TEXT_H
#define TPROF_PYTHON_TEXT_H
#include <stddef.h>
#include <stdint.h>

struct python_text {
    const void *characters;
    size_t length;
    unsigned width; /* of a character: 1, 2 or 4 bytes */
};

/* Returns `hash` with the text mixed into it. */
uint64_t python_text_hash(const struct python_text *text, uint64_t hash);

/* Stores as many whole characters as fit, in UTF-8, and a zero byte. Returns their size without
 * that byte. The surrogates by which Python keeps the odd bytes of a path become those bytes again,
 * and what a C string cannot hold becomes a question mark. */
size_t python_text_encode(const struct python_text *text, char *into, size_t room);

#endif
