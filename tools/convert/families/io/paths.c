#include "tools/convert/families/io/paths.h"

#include "common/base/sort.h"
#include "common/format/clock.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>

void path_table_read(struct path_table *table, const struct records *digest,
                     const struct spool_process *header)
{
    struct record record;

    table->start_ns = header->first.wall_ns;
    for (size_t cursor = 0; records_next(digest, &cursor, &record);) {
        const struct io_path *path = RECORD_AS(&record, struct io_path);

        if (record.kind == IO_DEFINE_PATH && path != NULL &&
            record.size <= sizeof *path + PATH_MAX &&
            map_number(&table->ids, path->id) == table->entries.count)
            *ARRAY_ADD(table->entries) = (struct path_entry){
                xstrdup(record_text(&record, sizeof *path)), path->folder, IO_NO_PATH};
    }
}

/* Moves from the folder `path`, which is freed, to `name`. The root is the empty text. */
static char *step_to(char *path, const char *name)
{
    char *slash = strrchr(path, '/'), *longer;

    if (strcmp(name, ".") == 0)
        return path;
    if (strcmp(name, "..") == 0) {
        *(slash != NULL ? slash : path) = '\0';
        return path;
    }
    longer = xasprintf("%s/%s", path, name);
    free(path);
    return longer;
}

/* A link that was made during the run may have led elsewhere when the call was made. */
static bool is_old_link(const struct path_table *table, const char *path)
{
    struct stat status;

    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode) &&
           clock_ns_of(status.st_ctim) <= table->start_ns;
}

/* Takes over `folder`, and returns where it leads. The file system is asked once for each. */
static char *follow(struct path_table *table, char *folder)
{
    bool is_new;
    uint32_t index = intern(&table->folders, folder, strlen(folder), &is_new);
    const char *real;

    if (is_new)
        *ARRAY_ADD(table->real_folders) =
            is_old_link(table, folder) ? realpath(folder, NULL) : NULL;
    real = table->real_folders.items[index];
    if (real == NULL)
        return folder;
    free(folder);
    return xstrdup(strcmp(real, "/") != 0 ? real : "");
}

/* The last name is not followed, since calls such as lstat and unlink mean the link itself.
 * `written` is absolute, and is overwritten. */
static char *resolve(struct path_table *table, char *written)
{
    char *path = xstrdup(""), *rest = NULL;

    for (const char *name = strtok_r(written, "/", &rest); name != NULL;
         name = strtok_r(NULL, "/", &rest))
        path = step_to(follow(table, path), name);
    return *path != '\0' ? path : step_to(path, "");
}

static struct path_entry *find_entry(const struct path_table *table, uint32_t id)
{
    uint32_t index = id != IO_NO_PATH ? map_get(&table->ids, id) : MAP_ABSENT;

    return index != MAP_ABSENT ? &table->entries.items[index] : NULL;
}

uint32_t path_table_file(struct path_table *table, uint32_t id)
{
    struct path_entry *entry = find_entry(table, id);

    if (entry == NULL)
        return IO_NO_PATH;
    if (entry->file == IO_NO_PATH) {
        const struct path_entry *folder = find_entry(table, entry->folder);
        char *written =
            folder != NULL ? xasprintf("%s/%s", folder->text, entry->text) : xstrdup(entry->text);
        char *path = *written == '/' ? resolve(table, written) : xstrdup(written);

        entry->file = intern_text(&table->files, path);
        free(path);
        free(written);
    }
    return entry->file;
}

void path_table_free(struct path_table *table)
{
    EACH (folder, table->real_folders)
        free(*folder);
    EACH (entry, table->entries)
        free(entry->text);
    free(table->real_folders.items);
    intern_free(&table->folders);
    intern_free(&table->files);
    free(table->entries.items);
    map_free(&table->ids);
}
