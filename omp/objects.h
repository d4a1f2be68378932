/* The shared objects of this process. Nothing here allocates or needs a constructor to have run. */
#ifndef TPROF_OMP_OBJECTS_H
#define TPROF_OMP_OBJECTS_H
#include <stdbool.h>
#include <stdint.h>

struct object {
    const char *path;     /* "" for the program itself */
    uintptr_t begin, end; /* of its code */
};

/* Calls `visit` for each object in the order of loading, until it returns true. True if it did. */
bool objects_visit(bool (*visit)(const struct object *, void *context), void *context);

/* The object whose code holds `address`. If there is none, its path is "" and it holds nothing. */
struct object object_at(const void *address);

static inline bool object_holds(const struct object *object, const void *address)
{
    return (uintptr_t)address - object->begin < object->end - object->begin;
}

/* The last part of a path. */
const char *file_name(const char *path);
bool starts_with(const char *text, const char *start);

enum runtime {
    RUNTIME_NONE,
    RUNTIME_GNU,
    RUNTIME_OTHER,
};

/* Which OpenMP runtime an object is, by its name. */
enum runtime object_runtime(const struct object *object);

#endif
