#include "libtrace/record/setup/setup.h"

#include "common/base/sys.h"
#include "common/format/core.h"
#include "libtrace/record/definitions.h"
#include "libtrace/record/recorder.h"
#include "libtrace/record/setup/cpuinfo.h"

#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#define MAX_VALUE 200

void setup_store_variables(void)
{
    static char text[MAX_VALUE + 64];
    const char *name = &PROPERTY_VARIABLE[strlen(NAME_PREFIX)];

    for (const char *const *variable = tuning_variables; *variable != NULL; variable++) {
        const char *value = settings_variable(*variable);

        if (value == NULL)
            continue;
        snprintf(text, sizeof text, "%s=%.*s%s", *variable, MAX_VALUE, value,
                 strlen(value) > MAX_VALUE ? "..." : "");
        define_and_remember(SPOOL_PROPERTY, name, strlen(name) + 1, text, strlen(text) + 1);
    }
}

/* On x86-64, some kernels sleep for 10 ms when /proc/cpuinfo is opened, to measure the clock rates.
 * So the processor itself is asked. */
static bool ask_processor(char *model, size_t size)
{
#ifdef __x86_64__
    enum {
        LEAVES = 3
    };
    const unsigned first_leaf = 0x80000002;
    unsigned words[4 * LEAVES + 1] = {0};

    if (__get_cpuid_max(0x80000000, NULL) < first_leaf + LEAVES - 1)
        return false;
    for (size_t i = 0; i < LEAVES; i++)
        __cpuid(first_leaf + i, words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);

    const char *name = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(name);

    while (length > 0 && name[length - 1] == ' ')
        length--;
    return snprintf(model, size, "%.*s", length, name) > 0;
#else
    (void)model;
    (void)size;
    return false;
#endif
}

void setup_store_machine(void)
{
    static char model[128], cpuinfo[4096];

    if (model[0] == '\0' && !ask_processor(model, sizeof model)) {
        sys_read_text("/proc/cpuinfo", cpuinfo, sizeof cpuinfo);
        cpuinfo_model(cpuinfo, model, sizeof model);
    }
    if (model[0] != '\0')
        tprof_property(PROPERTY_PROCESSOR, "%s", model);
    if (recorder.launcher.name != NULL)
        tprof_property(PROPERTY_LAUNCHER, "%s", recorder.launcher.name);
    if (recorder.launcher.job_id[0] != '\0')
        tprof_property(PROPERTY_JOB_ID, "%s", recorder.launcher.job_id);
}
