/* tprof-counters [LIST]: checks a list of events for tracerun, or prints those that exist. It is a
 * program of its own so that tracerun neither links PAPI nor passes PAPI's state to the program. */
#include "common/base/perf.h"
#include "libtrace/sampler/counter_events.h"
#include "libtrace/sampler/counter_papi.h"

#include <stdio.h>
#include <string.h>

#define WIDTH 96
#define REFUSED 2

static FILE *out;
static int column, printed;

static void print_word(const struct counted_event *event, const char *help)
{
    (void)help;
    if (event_obstacle(event) != NULL)
        return;
    if (column > 0 && column + (int)strlen(event->name) >= WIDTH) {
        fputc('\n', out);
        column = 0;
    }
    if (column == 0)
        column = fprintf(out, "%s", out == stderr ? "tprof: " : " ");
    column += fprintf(out, " %s", event->name);
    printed++;
}

static void end_words(void)
{
    if (column > 0)
        fputc('\n', out);
    column = 0;
}

static void print_row(const struct counted_event *event, const char *help)
{
    if (event_obstacle(event) != NULL)
        return;
    printf("  %-24s %s\n", event->name, help);
    printed++;
}

static void each_known(void (*visit)(const struct counted_event *event, const char *help))
{
    struct counted_event event;

    for (const struct known_event *known = known_events; known->name != NULL; known++)
        if (event_find(known->name, &event))
            visit(&event, known->help);
}

static void print_unavailable(const struct counted_event *event, const char *help)
{
    static const char *previous = "";
    const char *obstacle = event_obstacle(event);

    if (obstacle == NULL)
        return;
    if (event->type != PERF_TYPE_SOFTWARE)
        obstacle = perf_hardware_obstacle() ?: obstacle;
    if (strcmp(obstacle, previous) != 0)
        printf("\nCounters that are not available: %s\n", obstacle);
    previous = obstacle;
    printf("  %-24s %s\n", event->name, help);
}

static void print_list(void)
{
    const char *no_hardware = perf_hardware_obstacle();

    out = stdout;
    puts("Counters, for --counters:");
    each_known(print_row);
    if (no_hardware == NULL)
        printf("  %-24s %s\n  %-24s %s\n", HARDWARE_EVENTS, "those that the snapshot uses", "rNNNN",
               "the processor's own event with this hexadecimal code");
    each_known(print_unavailable);
    puts("\nPAPI's presets:");
    printed = 0;
    papi_each(true, print_row);
    if (printed == 0)
        printf("  not available: %s\n",
               papi_obstacle() ?: no_hardware ?: "PAPI has none for this processor");
    if (papi_obstacle() != NULL)
        return;
    puts("\nPAPI's native events:");
    papi_each(false, print_word);
    end_words();
}

int main(int argc, char **argv)
{
    struct event_list list;
    char problem[2 * MAX_EVENT_NAME];

    if (argc < 2) {
        print_list();
        return fflush(stdout) != 0;
    }
    if (event_list_read(&list, argv[1], problem, sizeof problem))
        return 0;
    /* Write whole lines, since every rank of a job prints this at the same time. */
    setvbuf(out = stderr, NULL, _IOLBF, 0);
    fprintf(out, "tprof: %s\ntprof: these can be counted here (`tracerun --list` has more):\n",
            problem);
    each_known(print_word);
    papi_each(true, print_word);
    end_words();
    return REFUSED;
}
