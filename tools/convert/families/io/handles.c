#include "tools/convert/families/io/handles.h"

#include "common/base/sort.h"

#include <fcntl.h>
#include <stdlib.h>

uint32_t handle_table_index(const struct handle_table *table, uint32_t handle)
{
    uint32_t index = map_get(&table->ids, handle);

    return index != MAP_ABSENT ? index : IO_NO_HANDLE;
}

struct handle_entry *handle_table_find(const struct handle_table *table, uint32_t handle)
{
    uint32_t index = handle_table_index(table, handle);

    return index != IO_NO_HANDLE ? &table->handles.items[index] : NULL;
}

static void add_handle(struct handle_table *table, struct io_definition definition,
                       const char *path)
{
    if (definition.original != IO_NO_HANDLE) {
        const struct handle_entry *original = handle_table_find(table, definition.original);

        if (original == NULL)
            return;
        path = original->path;
        definition.layer = IO_POSIX;
        definition.parent = original->definition.parent;
        definition.flags |= original->definition.flags & ~(uint32_t)O_CLOEXEC;
    }
    map_number(&table->ids, definition.handle);
    definition.is_inherited |= definition.is_shared;
    *ARRAY_ADD(table->handles) = (struct handle_entry){
        .definition = definition, .path = path, .open_copy = IO_NO_HANDLE, .copy_of = IO_NO_HANDLE};
}

uint32_t handle_table_copy(struct handle_table *table, uint32_t index)
{
    struct handle_entry copy = table->handles.items[index];

    copy.definition.handle = (uint32_t)table->handles.count;
    copy.definition.is_inherited = copy.definition.is_shared = copy.is_opened = copy.is_used =
        false;
    copy.copy_of = index;
    *ARRAY_ADD(table->handles) = copy;
    return copy.definition.handle;
}

void handle_table_read(struct handle_table *table, const struct records *digest, uint64_t limit)
{
    struct record record;

    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct io_definition *definition = RECORD_AS(&record, struct io_definition);

        if (record.kind == IO_DEFINE_HANDLE && definition != NULL &&
            definition->layer < IO_LAYERS && definition->handle < limit &&
            handle_table_find(table, definition->handle) == NULL)
            add_handle(table, *definition, record_text(&record, sizeof *definition));
    }
}

static void renumber(const struct handle_table *table, struct io_definition *definition)
{
    definition->handle = handle_table_index(table, definition->handle);
    definition->original = handle_table_index(table, definition->original);
    definition->parent = handle_table_index(table, definition->parent);
}

void handle_table_renumber(struct handle_table *table, struct records *digest)
{
    struct record record;

    EACH (entry, table->handles)
        renumber(table, &entry->definition);
    for (size_t cursor = 0; records_next(digest, &cursor, &record);)
        if (record.kind == IO_DEFINE_HANDLE && record.size >= sizeof(struct io_definition))
            renumber(table, (struct io_definition *)record.data);
}

void handle_table_free(struct handle_table *table)
{
    map_free(&table->ids);
    free(table->handles.items);
}

OTF2_IoAccessMode io_access_mode(const struct io_definition *definition)
{
    switch (definition->flags & O_ACCMODE) {
    case O_RDONLY:
        return OTF2_IO_ACCESS_MODE_READ_ONLY;
    case O_WRONLY:
        return OTF2_IO_ACCESS_MODE_WRITE_ONLY;
    default:
        return OTF2_IO_ACCESS_MODE_READ_WRITE;
    }
}

struct flag_pair {
    uint32_t posix, otf2;
};

static uint32_t translate(uint32_t flags, const struct flag_pair *table, size_t count)
{
    uint32_t translated = 0;

    for (size_t i = 0; i < count; i++) {
        if ((flags & table[i].posix) == table[i].posix)
            translated |= table[i].otf2;
    }
    return translated;
}

OTF2_IoCreationFlag io_creation_flags(const struct io_definition *definition)
{
    static const struct flag_pair table[] = {
        {O_CREAT, OTF2_IO_CREATION_FLAG_CREATE},
        {O_TRUNC, OTF2_IO_CREATION_FLAG_TRUNCATE},
        {O_EXCL, OTF2_IO_CREATION_FLAG_EXCLUSIVE},
        {O_NOCTTY, OTF2_IO_CREATION_FLAG_NO_CONTROLLING_TERMINAL},
        {O_NOFOLLOW, OTF2_IO_CREATION_FLAG_NO_FOLLOW},
        {O_PATH, OTF2_IO_CREATION_FLAG_PATH},
        {O_TMPFILE, OTF2_IO_CREATION_FLAG_TEMPORARY_FILE},
    };

    return translate(definition->flags, table, COUNT_OF(table));
}

OTF2_IoStatusFlag io_status_flags(const struct io_definition *definition)
{
    static const struct flag_pair table[] = {
        {O_CLOEXEC, OTF2_IO_STATUS_FLAG_CLOSE_ON_EXEC},
        {O_APPEND, OTF2_IO_STATUS_FLAG_APPEND},
        {O_NONBLOCK, OTF2_IO_STATUS_FLAG_NON_BLOCKING},
        {O_ASYNC, OTF2_IO_STATUS_FLAG_ASYNC},
        {O_SYNC, OTF2_IO_STATUS_FLAG_SYNC},
        {O_DSYNC, OTF2_IO_STATUS_FLAG_DATA_SYNC},
        {O_DIRECT, OTF2_IO_STATUS_FLAG_AVOID_CACHING},
        {O_NOATIME, OTF2_IO_STATUS_FLAG_NO_ACCESS_TIME},
    };

    return translate(definition->flags, table, COUNT_OF(table)) |
           (definition->deletes_on_close ? OTF2_IO_STATUS_FLAG_DELETE_ON_CLOSE : 0);
}
