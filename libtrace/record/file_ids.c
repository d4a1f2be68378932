#include "libtrace/record/file_ids.h"

#include "common/format/core.h"
#include "common/format/io.h"
#include "libtrace/adapter.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/id_table.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/process.h"
#include "libtrace/record/process_files.h"

#include <limits.h>

/* What the number in a key of the table stands for. */
enum key_kind {
    KEY_PATH,      /* with its folder; the id is the path's */
    KEY_FILE,      /* the id is the file's first handle times 4, plus its layer or NOT_ALIKE */
    KEY_SHARED,    /* with the rest of a definition; the id is a shared handle */
    KEY_DUPLICATE, /* with a handle; the id is the shared handle of its duplicates */
};

#define NOT_ALIKE 3
/* What a definition is taken to cost of the room for single events, while those still fit. */
#define BYTES_PER_ID 512

/* Under the lock. */
static uint32_t paths, files, handles;

void file_ids_start(void)
{
    id_table_forget();
    paths = files = handles = 0;
}

static uint64_t key_of(enum key_kind kind, uint64_t number, const char *path)
{
    return id_table_key(number << 2 | kind, path, &(size_t){0});
}

static bool is_past_limit(uint32_t count)
{
    return count >= IO_MAX_IDS && (tprof_is_over_room() || count >= tprof_limit(0, BYTES_PER_ID));
}

static const char *other_files(void)
{
    tprof_note(IO_UNRECORDED "on the later paths of a long run is summed in the row " IO_OTHER_FILES
                             ", since a process had used over %d. --detail all keeps them apart.",
               IO_MAX_IDS);
    return IO_OTHER_FILES;
}

static uint32_t define_path(uint32_t folder, const char *path)
{
    size_t length;
    uint64_t key = id_table_key((uint64_t)folder << 2 | KEY_PATH, path, &length);
    struct io_path definition = {id_table_find(key), folder};

    if (definition.id != ID_ABSENT)
        return definition.id;
    if (paths >= SPOOL_MAX_ID) {
        tprof_note("The program named too many paths. The later ones appear in no table of files.");
        return IO_NO_PATH;
    }
    definition.id = paths++;
    define(IO_DEFINE_PATH, &definition, sizeof definition, path, length + 1);
    id_table_add(key, definition.id);
    return definition.id;
}

uint32_t tprof_path_id(uint32_t folder, const char *path)
{
    size_t length;
    uint32_t id = id_table_find(id_table_key((uint64_t)folder << 2 | KEY_PATH, path, &length));

    if (id != ID_ABSENT || length == PATH_MAX)
        return id != ID_ABSENT ? id : IO_NO_PATH;
    recorder_lock();
    id = is_past_limit(paths) ? define_path(IO_NO_PATH, other_files()) : define_path(folder, path);
    recorder_unlock();
    return id;
}

uint32_t tprof_new_handle(void)
{
    recorder_lock();

    uint32_t handle =
        is_past_limit(handles) ? TPROF_HANDLE_TO_SHARE : tprof_new_id(TPROF_ID_IO_HANDLE);

    recorder_unlock();
    return handle;
}

static void define_handle(const struct io_definition *definition, const char *name)
{
    size_t length = 0;

    while (name != NULL && name[length] != '\0')
        length++;
    handles++;
    define(IO_DEFINE_HANDLE, definition, sizeof *definition, name, name != NULL ? length + 1 : 0);
}

static void define_shared(struct io_definition *definition, const char *name, uint64_t key)
{
    definition->is_shared = true;
    definition->handle = id_table_find(key);
    if (definition->handle != ID_ABSENT)
        return;
    definition->handle = tprof_new_id(TPROF_ID_IO_HANDLE);
    define_handle(definition, name);
    id_table_add(key, definition->handle);
    /* A duplicate's duplicates are its like, or a chain of them would never end. */
    if (name == NULL)
        id_table_add(key_of(KEY_DUPLICATE, definition->handle, ""), definition->handle);
}

static void share_file(struct io_definition *definition, const char *name)
{
    uint64_t kind = (uint64_t)definition->flags << 4 | (unsigned)definition->layer << 2 |
                    (unsigned)definition->is_inherited << 1 | definition->deletes_on_close;
    uint64_t links = (uint64_t)definition->parent << 32 | definition->comm;

    define_shared(definition, name,
                  key_of(KEY_SHARED, id_table_key(links, "", &(size_t){0}) + kind, name));
}

/* Returns what an io_opening has as `like`. */
static uint32_t define_opening(struct io_definition *definition, const char *name)
{
    uint64_t key = key_of(KEY_FILE, 0, name);
    uint32_t first = id_table_find(key);
    bool is_own = definition->handle != TPROF_HANDLE_TO_SHARE;
    bool is_other = first == ID_ABSENT && !is_own && is_past_limit(files);
    uint32_t layer = definition->parent == IO_NO_HANDLE ? definition->layer : NOT_ALIKE;

    name = is_other ? other_files() : name;
    if (definition->parent == TPROF_HANDLE_TO_SHARE) {
        struct io_definition parent = {.original = IO_NO_HANDLE,
                                       .parent = IO_NO_HANDLE,
                                       .comm = IO_NO_COMM,
                                       .flags = definition->flags,
                                       .layer = IO_MPI};

        share_file(&parent, name);
        definition->parent = parent.handle;
    }
    if (is_own)
        define_handle(definition, name);
    else
        share_file(definition, name);
    if (first == ID_ABSENT && !is_other) {
        id_table_add(key, definition->handle << 2 | layer);
        files++;
    }
    return first != ID_ABSENT && layer != NOT_ALIKE && first % 4 == layer ? first / 4 + 1 : 0;
}

uint32_t tprof_define_handle(struct io_definition *definition, const char *name)
{
    uint32_t like = 0;

    recorder_lock();
    process_open_files();
    if (name != NULL)
        like = define_opening(definition, name);
    else if (definition->handle == TPROF_HANDLE_TO_SHARE)
        define_shared(definition, NULL, key_of(KEY_DUPLICATE, definition->original, ""));
    else
        define_handle(definition, NULL);
    recorder_unlock();
    return like;
}
