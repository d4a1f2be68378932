#include "tools/tprof/topics/hotspots/source.h"

#include "common/base/files.h"
#include "common/base/sort.h"
#include "common/symbols/source_checksum.h"
#include "tools/tprof/topics/hotspots/flat.h"
#include "tools/tprof/topics/profile/sampled/source_check.h"

#include <math.h>
#include <string.h>

#define MAX_FILE_SIZE ((size_t)64 << 20)
/* A longer function is shown only around its sampled lines. */
#define WHOLE_FUNCTION_LINES 200
#define CONTEXT_LINES 3
#define MAX_COLUMNS 200
#define TAB_WIDTH 8

/* Reads a file's lines in rising order. */
struct listing {
    char *text;
    char *note;       /* why the text is missing or in doubt, or NULL */
    const char *next; /* the start of line `number`, or NULL past the end or without a file */
    uint32_t number;
};

/* In `folder`, the longest end of `path` that exists there. */
static char *find_source(const char *folder, const char *path)
{
    for (const char *end = path; folder != NULL && end != NULL; end = strchr(end + 1, '/'))
        if (file_exists(folder, end + (*end == '/')))
            return xasprintf("%s/%s", folder, end + (*end == '/'));
    return xstrdup(path);
}

static const char *const REMARKS[] = {
    [SOURCE_NEWER] = "is newer than the run, so its lines may have moved.",
    [SOURCE_CHANGED] =
        "has changed since the run, so its text is not shown; --source-dir says where "
        "the old version is.",
    [SOURCE_OUTDATED] = "was edited after the program was built or started, so its text is not "
                        "shown; build and run the program again.",
};

static struct listing open_listing(const struct annotator *annotator, const char *file)
{
    char *path = find_source(annotator->folder, file);
    struct listing listing = {.text = read_file(path, MAX_FILE_SIZE, NULL), .number = 1};

    if (listing.text == NULL) {
        listing.note = xasprintf("%s cannot be read; --source-dir says where it is now.", file);
    } else {
        enum source_state state = source_check(annotator->stacks->trace, file, path, listing.text);

        listing.next = state == SOURCE_SAME || state == SOURCE_NEWER ? listing.text : NULL;
        listing.note = state != SOURCE_SAME ? xasprintf("%s %s", path, REMARKS[state]) : NULL;
    }
    if (listing.note != NULL)
        report_note(annotator->report, "%s", listing.note);
    free(path);
    return listing;
}

static void seek_line(struct listing *listing, uint32_t number)
{
    for (; listing->next != NULL && listing->number < number; listing->number++) {
        const char *end = strchr(listing->next, '\n');

        listing->next = end != NULL && end[1] != '\0' ? end + 1 : NULL;
    }
}

static json_t *line_text(const char *line)
{
    char text[MAX_COLUMNS + TAB_WIDTH + 4];
    size_t used = 0;

    if (line == NULL)
        return cell_text(NULL);
    if (starts_with(line, BYTE_ORDER_MARK))
        line += strlen(BYTE_ORDER_MARK);
    for (; *line != '\0' && *line != '\n' && *line != '\r'; line++) {
        bool is_within_character = (*line & 0xc0) == 0x80;

        if (used >= MAX_COLUMNS + (is_within_character ? 3 : 0))
            break;
        text[used++] = *line == '\t' ? ' ' : *line;
        while (*line == '\t' && used % TAB_WIDTH != 0)
            text[used++] = ' ';
    }
    text[used] = '\0';
    return cell_text(text);
}

static json_t *unless_zero(enum unit unit, double value)
{
    return cell_text(value > 0 ? in_words(unit, value).text : "");
}

struct excerpt {
    const struct annotator *annotator;
    const struct routine *routine;
    const char *file;
    struct listing listing;
    struct table *shown;
    json_t *rows;
};

static void add_line(struct excerpt *excerpt, uint32_t number, double self, double total)
{
    seek_line(&excerpt->listing, number);
    if (excerpt->listing.next == NULL && total == 0)
        return;

    json_t *text = line_text(excerpt->listing.next);

    json_array_append_new(excerpt->rows, json_pack("{so so so sO}", "line", cell_id(number),
                                                   "self_s", cell_number(self), "total_s",
                                                   cell_number(total), "text", text));
    TABLE_ADD(excerpt->annotator->table, cell_text(excerpt->routine->name),
              cell_text(excerpt->file), cell_id(number), cell_number(self), cell_number(total),
              json_incref(text));
    TABLE_ADD(excerpt->shown, unless_zero(UNIT_SECONDS, self),
              unless_zero(UNIT_FRACTION, self / excerpt->annotator->stacks->seconds),
              unless_zero(UNIT_SECONDS, total), cell_id(number), text);
}

static void add_lines(struct excerpt *excerpt, const struct hot_line *lines, size_t count)
{
    const struct routine *routine = excerpt->routine;
    uint32_t first = lines[0].site->line, last = lines[count - 1].site->line;
    bool is_whole = strcmp(routine->file, excerpt->file) == 0 && routine->line <= first &&
                    last - routine->line < WHOLE_FUNCTION_LINES;
    uint64_t next = is_whole && routine->line > 0 ? routine->line : 1;

    for (size_t i = 0; i < count; i++) {
        uint64_t number = lines[i].site->line;
        uint64_t following = i + 1 < count ? lines[i + 1].site->line : NONE;

        if (!is_whole && next + CONTEXT_LINES < number)
            next = number - CONTEXT_LINES;
        for (; next < number; next++)
            add_line(excerpt, next, 0, 0);
        add_line(excerpt, number, lines[i].self, lines[i].total);
        for (next = number + 1; next <= number + CONTEXT_LINES && next < following; next++)
            add_line(excerpt, next, 0, 0);
    }
}

/* `lines` are those of one file, rising. */
static void add_excerpt(const struct annotator *annotator, const struct routine *routine,
                        const struct hot_line *lines, size_t count)
{
    static const struct column COLUMNS[] = {{NULL, "Own", UNIT_TEXT},    {NULL, "Share", UNIT_TEXT},
                                            {NULL, "Total", UNIT_TEXT},  {NULL, "Line", UNIT_ID},
                                            {NULL, "Source", UNIT_TEXT}, {0}};
    const char *file = lines[0].site->file;
    char *title = xasprintf("%s in %s", routine->name, file);
    struct excerpt excerpt = {annotator,
                              routine,
                              file,
                              open_listing(annotator, file),
                              report_table(annotator->report, NULL, title, COLUMNS),
                              json_array()};

    add_lines(&excerpt, lines, count);
    json_array_append_new(
        annotator->sources,
        json_pack("{so sb so so so so}", "function", cell_text(routine->name), "calling_lines",
                  routine->line == 0 && routine->library != LIBRARY_NONE, "defined_in",
                  cell_text(routine->line > 0 ? routine->file : NULL), "file", cell_text(file),
                  "note", cell_text(excerpt.listing.note), "lines", excerpt.rows));
    free(excerpt.listing.text);
    free(excerpt.listing.note);
    free(title);
}

static int by_place(const void *left, const void *right)
{
    const struct site *a = ((const struct hot_line *)left)->site;
    const struct site *b = ((const struct hot_line *)right)->site;

    return strcmp(a->file, b->file) ?: COMPARE(a->line, b->line);
}

bool annotate(const struct annotator *annotator, const struct routine *routine)
{
    hot_lines lines = flat_lines(annotator->stacks, annotator->folds_inlined, routine);

    SORT(lines, by_place);
    for (size_t first = 0, end = 1; end <= lines.count; end++)
        if (end == lines.count || lines.items[end].site->file != lines.items[first].site->file) {
            add_excerpt(annotator, routine, lines.items + first, end - first);
            first = end;
        }
    free(lines.items);
    return lines.count > 0;
}

void annotator_begin(struct annotator *annotator)
{
    static const struct column COLUMNS[] = {{"function", NULL, UNIT_TEXT},
                                            {"file", NULL, UNIT_TEXT},
                                            {"line", NULL, UNIT_ID},
                                            {"self_s", NULL, UNIT_SECONDS},
                                            {"total_s", NULL, UNIT_SECONDS},
                                            {"text", NULL, UNIT_TEXT},
                                            {0}};

    annotator->table = report_table(annotator->report, "source", NULL, COLUMNS);
    annotator->table->not_in_text = annotator->table->not_in_json = true;
    annotator->sources = json_array();
    report_set(annotator->report, "sources", annotator->sources);
}
