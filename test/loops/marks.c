#include "test/loops/marks.h"

#include "test/support/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Clang reports elements, and GCC bytes. */
static int bits_in_remark(const char *remark, const struct mark *mark)
{
    static const char BY_GCC[] = "loop vectorized using ", BY_CLANG[] = "vectorization width: ";
    bool is_narrow =
        strcmp(mark->function, "quotient") == 0 || strcmp(mark->function, "integers") == 0;

    if (strstr(remark, BY_GCC) != NULL)
        return 8 * atoi(strstr(remark, BY_GCC) + strlen(BY_GCC));
    if (strstr(remark, BY_CLANG) != NULL)
        return (is_narrow ? 32 : 64) * atoi(strstr(remark, BY_CLANG) + strlen(BY_CLANG));
    return 0;
}

static void read_report(const char *path, struct mark *mark)
{
    FILE *report = fopen(path, "r");
    char remark[4096];

    cr_assert_not_null(report);
    while (fgets(remark, sizeof remark, report) != NULL) {
        const char *place = strstr(remark, mark->file);
        int line = place != NULL ? atoi(place + strlen(mark->file) + 1) : 0;

        if (line >= mark->first_line && line <= mark->last_line &&
            bits_in_remark(remark, mark) > mark->reported_bits)
            mark->reported_bits = bits_in_remark(remark, mark);
    }
    fclose(report);
}

size_t read_marks(const char *files, const char *report, struct mark marks[MAX_MARKS])
{
    const char *text =
        run_ok("cd " LOOP_PROGRAMS "; grep -Hno '/\\* [a-z_]* \\*/' %s | tr ':/*' ' '", files);
    struct mark next = {0};
    size_t count = 0;

    for (int used;
         sscanf(text, "%31s %d %31s%n", next.file, &next.first_line, next.function, &used) == 3;
         text += used)
        if (strcmp(next.function, "end") != 0) {
            cr_assert_lt(count, MAX_MARKS);
            marks[count++] = next;
        } else {
            cr_assert_gt(count, 0);
            marks[count - 1].last_line = next.first_line;
            read_report(report, &marks[count - 1]);
        }
    return count;
}
