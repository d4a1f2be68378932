#include "tools/tprof/export/tau/text.h"

#include "common/base/sort.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

/* The characters of a value. All of them must fit into one line, even if each is escaped. */
#define MAX_VALUE 1000

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void tau_lines_sort(tau_lines *lines, size_t first)
{
    if (lines->count > first)
        qsort(lines->items + first, lines->count - first, sizeof *lines->items, by_text);
}

void tau_lines_write(tau_lines *lines, FILE *out)
{
    EACH (line, *lines) {
        fprintf(out, "%s\n", *line);
        free(*line);
    }
    free(lines->items);
}

char *tau_name(const char *prefix, const char *name)
{
    char *text = xcalloc(strlen(prefix) + 2 * strlen(name) + 1, 1), *end = stpcpy(text, prefix);

    for (const char *at = name; *at != '\0'; at++) {
        *end++ = *at == '"' ? '\'' : *at;
        if (at[0] == '=' && at[1] == '>')
            *end++ = ' ';
    }
    return text;
}

/* Takes one character from valid UTF-8. */
static uint32_t take_character(const char **text)
{
    uint32_t code = (unsigned char)*(*text)++;

    if (code >= 0x80)
        code &= code >= 0xf0 ? 0x07 : code >= 0xe0 ? 0x0f : 0x1f;
    while ((**text & 0xc0) == 0x80)
        code = code << 6 | (*(*text)++ & 0x3f);
    return code;
}

/* ParaProf turns each byte above ASCII into a blank, so such characters are written as numbers. */
static void write_attribute(FILE *out, const char *name, const char *value)
{
    if (value == NULL)
        return;
    fprintf(out, "<attribute><name>%s</name><value>", name);
    for (int count = 0; *value != '\0' && count < MAX_VALUE; count++) {
        uint32_t code = take_character(&value);

        if (code < 0x80 && strchr("<>&", (int)code) == NULL)
            fputc((int)code, out);
        else
            fprintf(out, "&#%u;", code == 0xfffe || code == 0xffff ? 0xfffd : code);
    }
    fputs("</value></attribute>", out);
}

static void write_start(FILE *out, uint64_t nanoseconds)
{
    time_t seconds = (time_t)(nanoseconds / 1000000000);
    struct tm date;
    char text[32];

    snprintf(text, sizeof text, "%" PRIu64, nanoseconds / 1000);
    write_attribute(out, "Starting Timestamp", text);
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&seconds, &date));
    write_attribute(out, "UTC Time", text);
}

void tau_write_metadata(FILE *out, const struct trace *trace, const struct process *process)
{
    fputs("<metadata>", out);
    write_attribute(out, "Metric Name", "TIME");
    /* Unless every file says so, ParaProf's tree also has each function as a root. */
    write_attribute(out, "TAU_CALLPATH", "on");
    if (trace->realtime != 0)
        write_start(out, trace->realtime);
    if (process != NULL) {
        write_attribute(out, "Hostname",
                        process->host != NONE ? trace->hosts.items[process->host] : NULL);
        write_attribute(out, "CPU Type", property_text(&process->properties, PROPERTY_PROCESSOR));
        write_attribute(out, "pid", property_text(&process->properties, PROPERTY_PID));
        write_attribute(out, "Command Line", property_text(&process->properties, PROPERTY_COMMAND));
    }
    fputs("</metadata>", out);
}
