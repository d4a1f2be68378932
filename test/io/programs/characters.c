/* Writes 100,000 characters, and then does as its argument says. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

void tprof_pause(void) __attribute__((weak));
void tprof_resume(void) __attribute__((weak));

static void put(FILE *file, int count)
{
    for (int i = 0; i < count; i++)
        fputc('x', file); /* the line that writes */
}

int main(int count, char **arguments)
{
    const char *then = count > 1 ? arguments[1] : "";
    FILE *file = fopen("characters", "w");

    put(file, 100000);
    if (strcmp(then, "die") == 0)
        raise(SIGKILL);
    if (strcmp(then, "exec") == 0)
        execl("/bin/true", "true", NULL);
    for (int i = 0; i < 5 && strcmp(then, "inline") == 0; i++)
        __putc_unlocked_body('x', file);
    if (strcmp(then, "wide") == 0)
        fputws(L"text", fopen("wide", "w"));
    if (strcmp(then, "pause") == 0) {
        FILE *late;

        tprof_pause();
        put(file, 5000);
        late = fopen("late", "w");
        put(late, 70);
        tprof_resume();
        put(file, 3);
        put(late, 8);
        fclose(late);
    }
    return 0;
}
