#include "libtrace/sampler/python/functions.h"

#include "common/base/compiler.h"
#include "common/base/sys.h"
#include "common/format/samples.h"
#include "libtrace/adapter.h"

#include <limits.h>

#define MAX_FUNCTIONS 8192
/* Code that the program compiles from strings must leave ids for the code in its files. */
#define MAX_WITHOUT_FILE (MAX_FUNCTIONS / 4)
#define SLOTS ((size_t)2 * MAX_FUNCTIONS)
#define MAX_NAME 512
#define OTHER_FUNCTIONS "[other Python functions]"

/* A function's id is the index of its slot plus one. A forked child keeps the ids, but has
 * definitions of its own. */
static struct slot {
    uint64_t hash; /* 0 while it is free */
    int defined_by;
} slots[SLOTS], other_functions;
static uint32_t function_count, count_without_file;

/* Python puts angle brackets around what is no path, as in <string>. */
static bool is_path(const char *file)
{
    return *file != '<' && *file != '\0';
}

static bool has_file(const struct python_function *function)
{
    char start[8];

    python_text_encode(&function->file, start, sizeof start);
    return is_path(start);
}

/* Returns the size of the path that was stored, or 0 if the current folder has no such file. */
static size_t store_absolute_path(const struct python_text *file, char *path)
{
    long folder_size = SYS(getcwd, path, PATH_MAX - 1);

    if (folder_size <= 0 || *path != '/')
        return 0;
    path[folder_size - 1] = '/';

    size_t size =
        folder_size + python_text_encode(file, path + folder_size, PATH_MAX - folder_size);

    return sys_exists(path) ? size : 0;
}

static size_t store_path(const struct python_text *file, char *path)
{
    size_t size = python_text_encode(file, path, PATH_MAX);

    if (*path == '/' || !is_path(path))
        return size;
    return store_absolute_path(file, path) ?: python_text_encode(file, path, PATH_MAX);
}

static void define_function(const struct python_function *function, uint32_t id)
{
    struct samples_python_code head = {id, function->first_line};
    char texts[MAX_NAME + PATH_MAX];
    size_t size = python_text_encode(&function->name, texts, MAX_NAME) + 1;

    size += store_path(&function->file, texts + size) + 1;
    tprof_define(SAMPLES_PYTHON_CODE, &head, sizeof head, texts, size);
}

static void define_other_functions(void)
{
    static const char TEXTS[] = OTHER_FUNCTIONS "\0";
    struct samples_python_code head = {PYTHON_OTHER_FUNCTIONS, 0};

    tprof_define(SAMPLES_PYTHON_CODE, &head, sizeof head, TEXTS, sizeof TEXTS);
    tprof_note("So many Python functions were sampled that the later ones share the "
               "row " OTHER_FUNCTIONS ".");
}

static bool has_room_for(const struct python_function *function)
{
    return LOAD(function_count) < MAX_FUNCTIONS &&
           (LOAD(count_without_file) < MAX_WITHOUT_FILE || has_file(function));
}

static struct slot *slot_of(const struct python_function *function)
{
    uint64_t hash =
        python_text_hash(&function->file, python_text_hash(&function->name, function->first_line));

    hash += hash == 0;
    for (size_t probe = 0; probe < SLOTS; probe++) {
        struct slot *slot = &slots[(hash + probe) % SLOTS];
        uint64_t found = LOAD(slot->hash);

        if (found == 0 && !has_room_for(function))
            break;
        if (found == 0 && __atomic_compare_exchange_n(&slot->hash, &found, hash, false,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
            __atomic_add_fetch(&function_count, 1, __ATOMIC_RELAXED);
            __atomic_add_fetch(&count_without_file, !has_file(function), __ATOMIC_RELAXED);
            return slot;
        }
        if (found == hash)
            return slot;
    }
    return &other_functions;
}

uint32_t python_function_id(const struct python_function *function, int pid)
{
    struct slot *slot = slot_of(function);
    uint32_t id = slot != &other_functions ? (uint32_t)(slot - slots) + 1 : PYTHON_OTHER_FUNCTIONS;

    if (LOAD(slot->defined_by) == pid)
        return id;
    if (slot == &other_functions)
        define_other_functions();
    else
        define_function(function, id);
    STORE(slot->defined_by, pid);
    return id;
}
