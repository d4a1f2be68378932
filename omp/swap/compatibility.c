#include "omp/swap/compatibility.h"
#include "omp/objects.h"
#include "omp/swap/symbols.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

/* Entry points that libomp has, but that do not act as libgomp's do. Each is the start of a name.
 * The faults that a few lines can mend are mended in entries.c instead. */
static const struct flaw {
    const char *name, *construct;
} flaws[] = {
    /* libomp ends the program if these ask for memory. */
    {"GOMP_loop_start", "scan, conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ordered_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ull_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ull_ordered_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_sections2_start", "conditional lastprivate or a task reduction of sections"},
    /* It ends the program if the loop is empty. */
    {"GOMP_loop_doacross", "a doacross loop"},
    {"GOMP_loop_ull_doacross", "a doacross loop"},
    /* It runs an empty loop without end, and damages firstprivate objects. */
    {"GOMP_taskloop", "a taskloop"},
    /* Its nested locks belong to a thread, and libgomp's to a task. */
    {"omp_test_nest_lock", "the test of a nested lock"},
    /* These do nothing. */
    {"GOMP_target", "a target construct"},
    /* The number of teams differs. */
    {"GOMP_teams", "a teams construct"},
    /* The text differs. */
    {"omp_display_affinity", "the display of affinity"},
    {"omp_capture_affinity", "the display of affinity"},
    {"omp_get_affinity_format", "the display of affinity"},
    /* After a hard pause it starts afresh, without the tool and with its own defaults. */
    {"omp_pause_resource", "a pause of the runtime"},
};

struct walk {
    struct survey *survey;
    const char *libgomp_path, *libomp_path;
    struct symbol_file libgomp, libomp;
    bool is_past_program;
};

#define OBSTRUCT(survey, ...)                                                                      \
    ((survey)->obstacle[0] != '\0'                                                                 \
         ? 0                                                                                       \
         : snprintf((survey)->obstacle, sizeof(survey)->obstacle, __VA_ARGS__))

static bool is_sanitizer(const char *name)
{
    return starts_with(name, "libasan.") || starts_with(name, "libtsan.") ||
           starts_with(name, "libhwasan.") || starts_with(name, "libclang_rt.");
}

static bool find_runtimes(const struct object *object, void *context)
{
    struct walk *walk = context;
    enum runtime runtime = object_runtime(object);

    if (runtime == RUNTIME_GNU && walk->libgomp_path == NULL)
        walk->libgomp_path = object->path;
    else if (runtime != RUNTIME_NONE || is_sanitizer(file_name(object->path)))
        walk->survey->intruder = file_name(object->path);
    return false;
}

static bool may_be_from_libgomp(const char *name)
{
    return starts_with(name, "GOMP_") || starts_with(name, "omp_") || starts_with(name, "GOACC_") ||
           starts_with(name, "acc_");
}

static void check_import(struct walk *walk, const char *user, const char *name, const char *version)
{
    if (starts_with(name, "GOMP_parallel"))
        walk->survey->forks_teams = true;
    if (!symbol_file_exports(&walk->libomp, name, version))
        OBSTRUCT(walk->survey, "%s uses %s%s%s, which libomp lacks", user, name,
                 version != NULL ? "@" : "", version != NULL ? version : "");
    for (size_t i = 0; i < sizeof flaws / sizeof *flaws; i++)
        if (starts_with(name, flaws[i].name))
            OBSTRUCT(walk->survey, "%s uses %s (%s), which libomp runs differently", user,
                     flaws[i].construct, name);
}

static bool check_object(const struct object *object, void *context)
{
    struct walk *walk = context;
    bool is_program = !walk->is_past_program;
    const char *user = is_program ? "the program" : file_name(object->path);
    struct symbol_file file;

    walk->is_past_program = true;
    if (object_holds(object, (const void *)getauxval(AT_SYSINFO_EHDR)) ||
        object_runtime(object) != RUNTIME_NONE || starts_with(user, "libtrace"))
        return false;
    if (!symbol_file_open(&file, is_program ? "/proc/self/exe" : object->path)) {
        OBSTRUCT(walk->survey, "the symbols of %s cannot be read", user);
        return false;
    }
    for (size_t i = 0; i < file.count; i++) {
        const char *name = symbol_file_import(&file, i);

        if (name == NULL)
            continue;
        if (is_program && strcmp(name, "dlopen") == 0)
            walk->survey->loads_plugins = true;
        if (may_be_from_libgomp(name) && symbol_file_exports(&walk->libgomp, name, NULL))
            check_import(walk, user, name, symbol_file_version(&file, i));
    }
    symbol_file_close(&file);
    return false;
}

static void open_libomp(struct walk *walk)
{
    if (*walk->libomp_path == '\0')
        OBSTRUCT(walk->survey, "tprof was built without it: install libomp-dev and build again");
    else if (!symbol_file_open(&walk->libomp, walk->libomp_path))
        OBSTRUCT(walk->survey, "%s cannot be read: install libomp on this host", walk->libomp_path);
    else if (!symbol_file_exports(&walk->libomp, "ompt_start_tool", NULL))
        OBSTRUCT(walk->survey, "%s was built without OMPT", walk->libomp_path);
}

void survey_objects(struct survey *survey, const char *libomp_path)
{
    struct walk walk = {.survey = survey, .libomp_path = libomp_path};

    *survey = (struct survey){0};
    objects_visit(find_runtimes, &walk);
    if (walk.libgomp_path == NULL)
        return;
    if (!symbol_file_open(&walk.libgomp, walk.libgomp_path)) {
        OBSTRUCT(survey, "the symbols of libgomp cannot be read");
        return;
    }
    open_libomp(&walk);
    objects_visit(check_object, &walk);
    symbol_file_close(&walk.libomp);
    symbol_file_close(&walk.libgomp);
}
