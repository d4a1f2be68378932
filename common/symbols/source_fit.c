#include "common/symbols/source_fit.h"

#include "common/base/alloc.h"
#include "common/symbols/symbols.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

struct text_line {
    const char *start;
    size_t length;
};
typedef ARRAY(struct text_line) text_lines;

static text_lines split_lines(const char *text)
{
    text_lines lines = {0};

    while (*text != '\0') {
        size_t length = strcspn(text, "\n");

        *ARRAY_ADD(lines) = (struct text_line){text, length};
        text += length + (text[length] == '\n');
    }
    return lines;
}

/* Fortran's columns often lie between words or past the line's end. Other languages' are tokens'.
 */
static bool has_exact_columns(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);

    return language != DW_LANG_Fortran77 && language != DW_LANG_Fortran90 &&
           language != DW_LANG_Fortran95 && language != DW_LANG_Fortran03 &&
           language != DW_LANG_Fortran08;
}

/* A line or a column of 0 is unknown. */
static bool row_fits(Dwarf_Line *row, const text_lines *lines, bool is_exact)
{
    int number = 0, column = 0;

    if (dwarf_lineno(row, &number) != 0 || number <= 0)
        return true;
    if ((size_t)number > lines->count)
        return false;

    struct text_line line = lines->items[number - 1];

    dwarf_linecol(row, &column);
    if (column > 0 && (size_t)column > line.length)
        return false;
    if (column > 0 && is_exact)
        return strchr(BLANKS, line.start[column - 1]) == NULL;
    return strspn(line.start, BLANKS) < line.length;
}

static bool names_path(Dwarf_Die *unit, const char *file, const char *path)
{
    char *full = symbols_source_path(unit, file);
    bool is_same = strcmp(full, path) == 0;

    free(full);
    return is_same;
}

bool source_fits(Dwarf_Die *unit, const char *path, const char *text)
{
    Dwarf_Lines *rows;
    size_t count;

    if (dwarf_getsrclines(unit, &rows, &count) != 0)
        return true;

    text_lines lines = split_lines(text);
    const char *last_file = NULL;
    bool is_exact = has_exact_columns(unit), is_in_file = false, fits = true;

    for (size_t i = 0; i < count && fits; i++) {
        Dwarf_Line *row = dwarf_onesrcline(rows, i);
        const char *file = dwarf_linesrc(row, NULL, NULL);

        if (file != last_file)
            is_in_file = file != NULL && names_path(unit, file, path);
        last_file = file;
        fits = !is_in_file || row_fits(row, &lines, is_exact);
    }
    free(lines.items);
    return fits;
}
