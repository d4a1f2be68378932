#include "omp/swap/compatibility.h"
#include "common/base/text.h"
#include "omp/objects.h"
#include "omp/swap/symbols.h"

#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>

/* The entry points that libomp has, but that do not act as libgomp's do. Each `name` is a prefix.
 * Differences that a few lines can correct are corrected in libtrace-gomp instead. */
static const struct difference {
    const char *name, *construct;
} differences[] = {
    /* libomp ends the program if these ask for memory. */
    {"GOMP_loop_start", "scan, conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ordered_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ull_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_loop_ull_ordered_start", "conditional lastprivate or a loop's task reduction"},
    {"GOMP_sections2_start", "conditional lastprivate or a task reduction of sections"},
    /* libomp ends the program if the loop is empty. */
    {"GOMP_loop_doacross", "a doacross loop"},
    {"GOMP_loop_ull_doacross", "a doacross loop"},
    /* After a swap a nested lock belongs to a thread, and in libgomp to a task. */
    {"omp_test_nest_lock", "the test of a nested lock"},
    /* These do nothing in libomp. */
    {"GOMP_target", "a target construct"},
    /* The number of teams differs. */
    {"GOMP_teams", "a teams construct"},
    /* libomp prints another text. */
    {"omp_display_affinity", "the display of affinity"},
    {"omp_capture_affinity", "the display of affinity"},
    {"omp_get_affinity_format", "the display of affinity"},
    /* After a hard pause libomp starts afresh, without the tool and with its own defaults. */
    {"omp_pause_resource", "a pause of the runtime"},
};

struct import_check {
    struct compatibility *result;
    const char *libgomp_path, *libomp_path;
    struct symbol_file libgomp, libomp;
    bool is_past_program;
};

/* Only the first obstacle is kept. */
#define SET_OBSTACLE(result, ...)                                                                  \
    ((result)->obstacle[0] != '\0'                                                                 \
         ? 0                                                                                       \
         : snprintf((result)->obstacle, sizeof(result)->obstacle, __VA_ARGS__))

static bool is_sanitizer(const char *name)
{
    return starts_with(name, "libasan.") || starts_with(name, "libtsan.") ||
           starts_with(name, "libhwasan.") || starts_with(name, "libclang_rt.");
}

static bool find_runtimes(const struct loaded_object *object, void *context)
{
    struct import_check *check = context;
    enum runtime runtime = object_runtime(object);

    if (runtime == RUNTIME_GNU && check->libgomp_path == NULL)
        check->libgomp_path = object->path;
    else if (runtime != RUNTIME_NONE || is_sanitizer(file_name(object->path)))
        check->result->conflicting_library = file_name(object->path);
    return false;
}

static bool may_be_from_libgomp(const char *name)
{
    return starts_with(name, "GOMP_") || starts_with(name, "omp_") || starts_with(name, "GOACC_") ||
           starts_with(name, "acc_");
}

static void check_import(struct import_check *check, const char *user, const char *name,
                         const char *version)
{
    if (starts_with(name, "GOMP_parallel") || starts_with(name, "GOMP_teams") ||
        starts_with(name, "GOMP_target"))
        check->result->forks_teams = true;
    if (!symbol_file_exports(&check->libomp, name, version))
        SET_OBSTACLE(check->result, "%s uses %s%s%s, which libomp lacks", user, name,
                     version != NULL ? "@" : "", version != NULL ? version : "");
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (starts_with(name, differences[i].name))
            SET_OBSTACLE(check->result, "%s uses %s (%s), which libomp runs differently", user,
                         differences[i].construct, name);
}

static bool check_object(const struct loaded_object *object, void *context)
{
    struct import_check *check = context;
    bool is_program = !check->is_past_program;
    const char *user = is_program ? "the program" : file_name(object->path);
    struct symbol_file file;

    check->is_past_program = true;
    if (object_holds(object, (const void *)getauxval(AT_SYSINFO_EHDR)) ||
        object_runtime(object) != RUNTIME_NONE || starts_with(user, "libtrace"))
        return false;
    if (!symbol_file_open(&file, is_program ? "/proc/self/exe" : object->path)) {
        SET_OBSTACLE(check->result, "the symbols of %s cannot be read", user);
        return false;
    }
    for (size_t i = 0; i < file.count; i++) {
        const char *name = symbol_file_import(&file, i);

        if (name == NULL)
            continue;
        if (is_program && strcmp(name, "dlopen") == 0)
            check->result->loads_plugins = true;
        if (may_be_from_libgomp(name) && symbol_file_exports(&check->libgomp, name, NULL))
            check_import(check, user, name, symbol_file_version(&file, i));
    }
    symbol_file_close(&file);
    return false;
}

static void open_libomp(struct import_check *check)
{
    if (*check->libomp_path == '\0')
        SET_OBSTACLE(check->result,
                     "tprof was built without it: install libomp-dev and build again");
    else if (!symbol_file_open(&check->libomp, check->libomp_path))
        SET_OBSTACLE(check->result, "%s cannot be read: install libomp on this host",
                     check->libomp_path);
    else if (!symbol_file_exports(&check->libomp, "ompt_start_tool", NULL))
        SET_OBSTACLE(check->result, "%s was built without OMPT", check->libomp_path);
}

void compatibility_check(struct compatibility *result, const char *libomp_path)
{
    struct import_check check = {.result = result, .libomp_path = libomp_path};

    *result = (struct compatibility){0};
    objects_visit(find_runtimes, &check);
    if (check.libgomp_path == NULL)
        return;
    if (!symbol_file_open(&check.libgomp, check.libgomp_path)) {
        SET_OBSTACLE(result, "the symbols of libgomp cannot be read");
        return;
    }
    open_libomp(&check);
    objects_visit(check_object, &check);
    symbol_file_close(&check.libomp);
    symbol_file_close(&check.libgomp);
}
