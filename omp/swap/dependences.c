#include "omp/swap/dependences.h"

#include <stdint.h>
#include <string.h>

/* The head of a list that is not plain. The addresses of these three kinds follow it, and then
 * pointers to depend objects. */
enum {
    ZERO,
    COUNT,
    WRITTEN,
    EXCLUSIVE,
    READ,
    LONG_LIST_HEAD
};

struct depend_object {
    void *address;
    uintptr_t kind;
};
#define KIND_IN 1

size_t dependences_count(void *const *list)
{
    return (uintptr_t)(list[ZERO] ?: list[COUNT]);
}

void dependences_make_plain(void *const *list, void **plain)
{
    size_t count = dependences_count(list);

    if (list[ZERO] != NULL) {
        memcpy(plain, list, (PLAIN_LIST_HEAD + count) * sizeof *plain);
        return;
    }

    size_t written = (uintptr_t)list[WRITTEN] + (uintptr_t)list[EXCLUSIVE];
    size_t addresses = written + (uintptr_t)list[READ], front = 0, back = count;

    for (size_t i = 0; i < count; i++) {
        void *entry = list[LONG_LIST_HEAD + i];
        struct depend_object object = i < addresses
                                          ? (struct depend_object){entry, i < written ? 0 : KIND_IN}
                                          : *(const struct depend_object *)entry;

        plain[PLAIN_LIST_HEAD + (object.kind == KIND_IN ? --back : front++)] = object.address;
    }
    plain[0] = (void *)count;
    plain[1] = (void *)front;
}
