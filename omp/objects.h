/* Lists the shared objects of this process. Nothing here allocates or needs a constructor to have
 * run. */
#ifndef TPROF_OMP_OBJECTS_H
#define TPROF_OMP_OBJECTS_H
#include <stdbool.h>
#include <stdint.h>

struct loaded_object {
    const char *path;     /* "" for the program itself */
    uintptr_t begin, end; /* the addresses of its code */
};

/* Calls `visit` for each object in the order of loading, until it returns true. Returns whether it
 * did. */
bool objects_visit(bool (*visit)(const struct loaded_object *, void *context), void *context);

/* The object whose code holds `address`. If there is none, its path is "" and it holds nothing. */
struct loaded_object object_at(const void *address);

static inline bool object_holds(const struct loaded_object *object, const void *address)
{
    return (uintptr_t)address - object->begin < object->end - object->begin;
}

/* The last part of a path. */
const char *file_name(const char *path);

enum runtime {
    RUNTIME_NONE,
    RUNTIME_GNU,
    RUNTIME_OTHER,
};

/* Tells from an object's file name which OpenMP runtime it is. */
enum runtime object_runtime(const struct loaded_object *object);
/* The same for the object that holds `address`. Since glibc 2.35 this does not take the loader's
 * lock, which in a forked child may belong to a thread that no longer exists. */
enum runtime runtime_at(const void *address);

#endif
