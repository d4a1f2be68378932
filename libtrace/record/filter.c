/* tprof-filter judges all functions of a module when the first of them is called. Phases, and
 * functions without a symbol, are matched here. */
#include "libtrace/record/filter.h"

#include "common/base/sys.h"
#include "common/filter/rules.h"
#include "libtrace/record/allocator.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/filter_program.h"
#include "libtrace/record/lock.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/regions.h"
#include "libtrace/record/signal_mask.h"

#include <inttypes.h>
#include <linux/futex.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct judged_module {
    struct judged_module *next;
    const struct module *module;
    const struct verdicts *verdicts; /* NULL if tprof-filter failed */
};

/* Only the thread that has set `is_in_use` touches the other members. */
static struct {
    int is_in_use;
    bool is_loaded;
    char *text;
    size_t size;
    struct rules *rules;     /* NULL if the filter is wrong */
    uint32_t matches_stored; /* how many of the rules' `matched` the spool has */
    struct judged_module *modules;
    char name[MAX_REGION_NAME + 1]; /* the name that is being matched */
} filter;

/* The thread's state before it entered the filter. */
struct saved_state {
    bool is_held;
    int error_number;
    uint64_t mask;
    locale_t locale;
};

/* Returns 0 or minus an errno. */
static int read_text(int fd)
{
    struct stat status = {0};
    long got = SYS(fstat, fd, &status);
    size_t size = (size_t)status.st_size;

    if (got < 0)
        return (int)got;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? -EISDIR : -EINVAL;
    if (size > RULES_FILE_LIMIT)
        return -EFBIG;
    if ((filter.text = pages_new(size + 1)) == NULL)
        return -ENOMEM;
    filter.size = 0;
    while ((got = SYS(read, fd, filter.text + filter.size, size - filter.size)) > 0)
        filter.size += (size_t)got;
    return (int)got;
}

static struct rules *read_rules(const char *path, char *error, size_t error_size)
{
    int fd = sys_open(path, O_RDONLY | O_NONBLOCK), result = fd < 0 ? fd : read_text(fd);
    void *room = result == 0 ? pages_new(rules_room(filter.text, filter.size)) : NULL;

    if (fd >= 0)
        SYS(close, fd);
    if (room != NULL)
        return rules_parse_in(room, path, filter.text, filter.size, error, error_size);
    rules_explain_unreadable(path, result != 0 ? -result : ENOMEM, error, error_size);
    return NULL;
}

static void load(void)
{
    static char error[PATH_MAX + 256];

    filter.rules = read_rules(recorder.settings.filter, error, sizeof error);
    if (filter.rules == NULL) {
        tprof_warn("%s; the filter is not applied", error);
    } else {
        filter_program_locate();
        recorder_lock();
        define_and_remember(SPOOL_FILTER, filter.rules->patterns, filter.rules->patterns_size, NULL,
                            0);
        recorder_unlock();
    }
    filter.is_loaded = true;
}

/* Tells the converter which further rules have matched, so that it can name those that never do. */
static void store_matches(void)
{
    const struct rules *rules = filter.rules;

    if (rules == NULL || rules->matched_count == filter.matches_stored)
        return;
    recorder_lock();
    define_and_remember(SPOOL_FILTER_MATCHES, rules->matched + filter.matches_stored,
                        (rules->matched_count - filter.matches_stored) * sizeof(uint32_t), NULL, 0);
    recorder_unlock();
    filter.matches_stored = rules->matched_count;
}

/* Waits for its turn and loads the filter if needed. Returns false, with nothing to undo, if the
 * run has no filter. In other locales than "C", fnmatch and strerror allocate. The object for that
 * locale is static. */
static bool enter_filter(struct saved_state *saved)
{
    if (tprof_settings()->filter == NULL)
        return false;
    saved->mask = signals_block();
    saved->error_number = errno;
    saved->is_held = tprof_hold();
    saved->locale = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
    while (__atomic_exchange_n(&filter.is_in_use, 1, __ATOMIC_ACQUIRE))
        SYS(futex, &filter.is_in_use, FUTEX_WAIT_PRIVATE, 1, NULL);
    if (!filter.is_loaded)
        load();
    return true;
}

static void leave_filter(const struct saved_state *saved)
{
    store_matches();
    STORE(filter.is_in_use, 0);
    SYS(futex, &filter.is_in_use, FUTEX_WAKE_PRIVATE, 1);
    uselocale(saved->locale);
    if (saved->is_held)
        tprof_release();
    errno = saved->error_number;
    signals_restore(saved->mask);
}

void filter_load(void)
{
    struct saved_state saved;

    if (enter_filter(&saved))
        leave_filter(&saved);
}

static const struct verdicts *judge_module(const struct module *module)
{
    const struct verdicts *verdicts = filter_program_run(module, filter.text, filter.size);

    if (verdicts == NULL) {
        tprof_warn("the filter is not applied to %s: " FILTER_PROGRAM " failed", module->path);
        return NULL;
    }
    if (!verdicts->is_readable)
        tprof_warn("the filter knows no names in %s, which is gone or has changed", module->path);
    for (uint32_t i = 0; i < verdicts->matched_count; i++)
        rules_mark_matched(filter.rules, verdicts_matched(verdicts)[i]);
    return verdicts;
}

static const struct verdicts *verdicts_of(const struct module *module)
{
    struct judged_module *judged = filter.modules;

    while (judged != NULL && judged->module != module)
        judged = judged->next;
    if (judged == NULL && (judged = tprof_alloc(sizeof *judged)) != NULL) {
        *judged = (struct judged_module){filter.modules, module, judge_module(module)};
        STORE(filter.modules, judged);
    }
    return judged != NULL ? judged->verdicts : NULL;
}

static const struct verdict *verdict_at(const struct verdicts *verdicts, uint64_t address)
{
    size_t low = 0, high = verdicts->function_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (verdicts->functions[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < verdicts->functions[low - 1].end ? &verdicts->functions[low - 1]
                                                                 : NULL;
}

static bool excludes_current_name(void)
{
    struct rule_matches matches = {0};

    rules_match(filter.rules, SUBJECT_MANGLED, filter.name, &matches);
    rules_match_name(filter.rules, filter.name, &matches);
    return rules_exclude(filter.rules, matches);
}

static bool excludes_function(const struct module *module, uint64_t address)
{
    const struct verdicts *verdicts = verdicts_of(module);

    if (verdicts == NULL)
        return false;

    const struct verdict *verdict = verdict_at(verdicts, address);

    if (verdict != NULL ? verdict->lacks_file : rules_name_files(filter.rules))
        tprof_warn("the filter's file rules miss functions of %s: build it with -g", module->path);
    if (verdict != NULL)
        return verdict->is_excluded;
    /* The reports give this name to a function without a symbol. */
    snprintf(filter.name, sizeof filter.name, "%s+0x%" PRIx64, basename(module->path), address);
    return excludes_current_name();
}

bool filter_excludes_function(const void *function)
{
    const struct module *module = module_at(function);
    struct saved_state saved;

    if (module == NULL || !enter_filter(&saved))
        return false;

    bool is_excluded =
        filter.rules != NULL && excludes_function(module, (uintptr_t)function - module->bias);

    leave_filter(&saved);
    return is_excluded;
}

bool filter_excludes_name(const char *name, size_t length)
{
    struct saved_state saved;

    if (!enter_filter(&saved))
        return false;
    *(char *)mempcpy(filter.name, name, length) = '\0';

    bool is_excluded = filter.rules != NULL && excludes_current_name();

    leave_filter(&saved);
    return is_excluded;
}

/* Another thread of the parent may have been in the filter. What it had not finished is done again
 * in the child. */
void filter_reset_after_fork(void)
{
    filter.is_in_use = 0;
}
