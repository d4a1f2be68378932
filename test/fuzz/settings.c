/* Gives arbitrary text to the parser of every setting. */
#include "common/settings/settings.h"

#include "test/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const unsigned char untouched[sizeof(struct tprof_settings)];
    char *value = strndup((const char *)data, size);

    for (const struct setting *setting = setting_table; setting->option != NULL; setting++) {
        struct tprof_settings settings;

        memset(&settings, 0, sizeof settings);
        if (setting->parse(&settings, value) != NULL &&
            memcmp((const unsigned char *)&settings, untouched, sizeof settings) != 0)
            abort();
    }
    free(value);
    return 0;
}
