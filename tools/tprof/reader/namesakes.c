/* Finds the functions that share their name with one in another file. */
#include "common/base/libraries.h"
#include "common/base/sort.h"
#include "common/base/text.h"
#include "common/symbols/own_line.h"
#include "tools/tprof/reader/reader.h"

#include <string.h>

/* Which of a library's functions get samples is a matter of chance, and should not rename the
 * program's own. So of several origins, a single function of the first keeps its bare name. */
enum origin {
    OWN_FILE,
    NO_REAL_FILE, /* such as Python's <string> */
    LIBRARY,
};

struct namesake {
    const struct region *region;
    const char *path;        /* of its file, without detours */
    struct namesake *leader; /* the first that is of the same function */
    bool needs_file;         /* only set in a leader, as is the next */
    const char *tail;        /* of its path */
};

bool is_python_library(const char *file)
{
    return starts_with(file, "<frozen ") || starts_with(file, "<__") ||
           library_kind_of(file) == LIBRARY_PYTHON;
}

static enum origin origin_of(const struct region *region)
{
    if (region->paradigm != OTF2_PARADIGM_SAMPLING)
        return OWN_FILE;
    if (is_system_header(region->file) || is_python_library(region->file))
        return LIBRARY;
    return *region->file == '<' ? NO_REAL_FILE : OWN_FILE;
}

/* A Python script's file may have any name, or none. */
static bool is_compiled(const struct region *region)
{
    static const char *const endings[] = {".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cu",
                                          ".h",   ".hh",  ".hpp", ".hxx", ".inc", ".f",
                                          ".for", ".f90", ".f95", ".f03", ".f08"};
    const char *ending = strrchr(region->file, '.') ?: "";

    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strcasecmp(ending, endings[i]) == 0)
            return true;
    return region->paradigm == OTF2_PARADIGM_COMPILER;
}

char *without_detours(const char *file)
{
    char *path = xstrdup(file), *end = path, *floor = path;

    for (size_t length; *file != '\0'; file += length) {
        length = strcspn(file, "/");
        length += file[length] == '/';
        if (starts_with(file, "../") && end > floor) {
            for (end--; end > floor && end[-1] != '/';)
                end--;
        } else if (!starts_with(file, "./") && (*file != '/' || end == path)) {
            end = mempcpy(end, file, length);
            floor = *file == '/' || starts_with(file, "../") ? end : floor;
        }
    }
    *end = '\0';
    return path;
}

/* Each compiled program of a run has a main, and they are best shown together. */
static bool may_have_namesakes(const struct region *region)
{
    return (region->paradigm == OTF2_PARADIGM_COMPILER ||
            region->paradigm == OTF2_PARADIGM_SAMPLING) &&
           *region->file != '\0' && (strcmp(region->name, "main") != 0 || !is_compiled(region));
}

static int compare_base_names(const struct namesake *a, const struct namesake *b)
{
    return strcmp(basename(a->path), basename(b->path));
}

static int compare_in_file(const struct region *a, const struct region *b)
{
    return COMPARE(a->paradigm, b->paradigm) ?: COMPARE(a->line, b->line);
}

/* The trace keeps equal texts at one address. */
static int by_name_and_file(const void *left, const void *right)
{
    const struct namesake *a = left, *b = right;

    if (a->region->name != b->region->name)
        return COMPARE((uintptr_t)a->region->name, (uintptr_t)b->region->name);
    if (a->path == b->path)
        return compare_in_file(a->region, b->region);
    return compare_base_names(a, b) ?: strcmp(a->path, b->path);
}

/* A header may be reached through a link, or in an installed copy. But every Python file has a
 * <module> in line 1. */
static bool is_same_function(const struct namesake *a, const struct namesake *b)
{
    return a->path == b->path ||
           (compare_in_file(a->region, b->region) == 0 && is_compiled(a->region));
}

/* The shortest end of `file`, in whole names, that `other` does not have. */
static const char *own_tail(const char *file, const char *other)
{
    const char *own = strchr(file, '\0'), *others = strchr(other, '\0');

    while (own > file && others > other && own[-1] == others[-1]) {
        own--;
        others--;
    }
    while (own > file && own[-1] != '/')
        own--;
    return own;
}

static void keep_apart(struct namesake *own, const struct namesake *other)
{
    const char *tail = own_tail(own->path, other->path);

    if (tail < own->tail)
        own->tail = tail;
}

/* Compares `own` with those before it whose files have its base name. */
static void find_leader(struct namesake *own, const struct namesake *first)
{
    struct namesake *other = own;

    while (other > first && compare_base_names(other - 1, own) == 0) {
        other--;
        if (is_same_function(other, own)) {
            own->leader = other->leader;
            return;
        }
    }
    own->leader = own;
    own->tail = basename(own->path);
    for (; other < own; other++)
        if (other->leader == other) {
            keep_apart(own, other);
            keep_apart(other, own);
        }
}

/* The hooks and the samples find a function's file and line in different ways, so neither's files
 * are judged by the other's. */
static void mark_ambiguous(struct namesake *first, const struct namesake *end,
                           OTF2_Paradigm paradigm)
{
    const struct namesake *bare = NULL;
    enum origin best = LIBRARY;
    bool is_shared = false;

    for (const struct namesake *each = first; each < end; each++) {
        enum origin origin = origin_of(each->region);

        if (each->region->paradigm != paradigm || origin > best)
            continue;
        is_shared = bare != NULL && origin == best && (is_shared || each->leader != bare);
        bare = each->leader;
        best = origin;
    }
    for (; first < end; first++)
        if (first->region->paradigm == paradigm)
            first->leader->needs_file |= is_shared || first->leader != bare;
}

const char **find_namesakes(struct trace *trace)
{
    const char **tails = xcalloc(trace->regions.count, sizeof *tails);
    ARRAY(struct namesake) all = {0};

    EACH (region, trace->regions)
        if (may_have_namesakes(region))
            *ARRAY_ADD(all) = (struct namesake){
                .region = region, .path = keep_and_free(trace, without_detours(region->file))};
    SORT(all, by_name_and_file);
    for (size_t from = 0, to = 0; from < all.count; from = to) {
        struct namesake *first = &all.items[from];

        for (; to < all.count && all.items[to].region->name == first->region->name; to++)
            find_leader(&all.items[to], first);
        mark_ambiguous(first, all.items + to, OTF2_PARADIGM_COMPILER);
        mark_ambiguous(first, all.items + to, OTF2_PARADIGM_SAMPLING);
    }
    EACH (each, all)
        if (each->leader->needs_file)
            tails[each->region - trace->regions.items] = each->leader->tail;
    free(all.items);
    return tails;
}
