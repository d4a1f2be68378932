#include "common/filter/load.h"

#include "common/base/alloc.h"
#include "common/base/files.h"

#include <errno.h>
#include <stdlib.h>

struct rules *rules_parse(const char *path, const char *text, size_t size, char *error,
                          size_t error_size)
{
    void *room = xcalloc(rules_room(text, size), 1);

    if (rules_parse_in(room, path, text, size, error, error_size) != NULL)
        return room;
    free(room);
    return NULL;
}

struct rules *rules_load(const char *path, char *error, size_t error_size)
{
    size_t size;
    char *text = read_file(path, RULES_FILE_LIMIT, &size);

    if (text == NULL) {
        rules_explain_unreadable(path, errno, error, error_size);
        return NULL;
    }
    struct rules *rules = rules_parse(path, text, size, error, error_size);

    free(text);
    return rules;
}

void rules_free(struct rules *rules)
{
    free(rules);
}
