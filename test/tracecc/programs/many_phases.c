/* many_phases COUNT names|typo runs that many phases: with distinct names, or with misspelt ends.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tprof.h>

void run_phases(int count, int has_typo)
{
    char name[32];

    for (int i = 0; i < count; i++) {
        snprintf(name, sizeof name, "step %d", i);
        tprof_begin(has_typo ? "step" : name);
        tprof_end(has_typo ? "Step" : name);
    }
}

int main(int count, char **arguments)
{
    if (count != 3)
        return 2;
    tprof_begin("Step");
    tprof_end("Step");
    run_phases(atoi(arguments[1]), strcmp(arguments[2], "typo") == 0);
}
