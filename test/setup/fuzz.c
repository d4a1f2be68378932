/* Gives arbitrary text to the parsers of /proc/cpuinfo and of a compiler's DW_AT_producer. Nothing
 * that is kept of a producer may hold a path, and no flag may define a macro. */
#include "common/symbols/compilers.h"
#include "libtrace/record/setup/cpuinfo.h"
#include "test/fuzz/target.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), model[16];
    struct compilers compilers = {0};

    cpuinfo_model(text, model, sizeof model);
    if (strchr(model, '\n') != NULL)
        abort();
    compilers_add_producer(&compilers, text);
    for (uint32_t i = 0; i < intern_count(&compilers.names); i++)
        if (strchr(intern_key(&compilers.names, i), '/') != NULL)
            abort();
    for (uint32_t i = 0; i < intern_count(&compilers.flags); i++) {
        const char *flag = intern_key(&compilers.flags, i);

        if (flag[0] != '-' || flag[1] == 'D' || strpbrk(flag, "/ \"'\\") != NULL)
            abort();
    }
    compilers_free(&compilers);
    free(text);
    return 0;
}
