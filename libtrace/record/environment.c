#include "libtrace/record/environment.h"

#include "libtrace/adapter.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void environment_set(const char *name, const char *value)
{
    const char *old = settings_variable(name);
    size_t count = 0, size = strlen(name) + strlen(value) + sizeof "=";

    if (environ == NULL || (old != NULL && strcmp(old, value) == 0))
        return;
    while (environ[count] != NULL)
        count++;

    char **extended = tprof_alloc((count + 2) * sizeof *extended), *entry = tprof_alloc(size);
    size_t place = 0;

    if (extended == NULL || entry == NULL)
        return;
    while (place < count && (old == NULL || environ[place] != old - strlen(name) - 1))
        place++;
    snprintf(entry, size, "%s=%s", name, value);
    memcpy(extended, environ, count * sizeof *extended);
    extended[place] = entry;
    environ = extended;
}
