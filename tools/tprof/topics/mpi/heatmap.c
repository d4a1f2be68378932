#include "tools/tprof/topics/mpi/heatmap.h"

#include "tools/tprof/output/report.h"

#include <stdlib.h>

enum {
    MAX_CELLS = 32,
    CELL_WIDTH = 2,
    LEVELS = 5
};

/* From little to much: a mark, and a background among the terminal's 256 colours. */
static const struct {
    char mark;
    int colour;
} levels[LEVELS] = {{':', 153}, {'+', 222}, {'*', 214}, {'#', 202}, {'@', 160}};

struct heatmap {
    uint32_t ranks_per_cell, cells;
    int label_width;
    bool has_colour;
    double most;
    struct {
        double bytes;
        bool is_used;
    } at[MAX_CELLS][MAX_CELLS];
};

static void fill(struct heatmap *map, const mpi_flows *flows)
{
    for (size_t i = 0; i < flows->count; i++) {
        uint32_t row = flows->items[i].from / map->ranks_per_cell;
        uint32_t column = flows->items[i].to / map->ranks_per_cell;

        if (row >= map->cells || column >= map->cells)
            continue;
        map->at[row][column].is_used = true;
        map->at[row][column].bytes += (double)flows->items[i].bytes;
        if (map->at[row][column].bytes > map->most)
            map->most = map->at[row][column].bytes;
    }
}

static double top_of(const struct heatmap *map, int level)
{
    return map->most * (level + 1) / LEVELS;
}

static void draw_level(const struct heatmap *map, int level, FILE *out)
{
    if (map->has_colour)
        fprintf(out, "\033[30;48;5;%dm", levels[level].colour);
    fprintf(out, "%c%c%s", levels[level].mark, levels[level].mark,
            map->has_colour ? "\033[0m" : "");
}

/* Labels stand over the first character of their column, as close together as they fit. */
static void draw_receivers(const struct heatmap *map, FILE *out)
{
    uint32_t step = map->label_width / CELL_WIDTH + 1;

    fprintf(out, "  %*s  ", map->label_width, "");
    for (uint32_t column = 0; column < map->cells; column += step)
        fprintf(out, "%-*u", column + step < map->cells ? (int)step * CELL_WIDTH : 0,
                column * map->ranks_per_cell);
    fputc('\n', out);
}

static void draw_row(const struct heatmap *map, uint32_t row, FILE *out)
{
    fprintf(out, "  %*u |", map->label_width, row * map->ranks_per_cell);
    for (uint32_t column = 0; column < map->cells; column++) {
        int level = 0;

        while (level < LEVELS - 1 && map->at[row][column].bytes > top_of(map, level))
            level++;
        if (map->at[row][column].is_used)
            draw_level(map, level, out);
        else
            fputs("  ", out);
    }
    fputs("|\n", out);
}

static void draw_legend(const struct heatmap *map, FILE *out)
{
    fputs("  Rows send, columns receive", out);
    if (map->ranks_per_cell > 1)
        fprintf(out, "; each stands for %u ranks", map->ranks_per_cell);
    fputs(". A cell holds up to:\n", out);
    for (int level = 0; level < LEVELS; level++) {
        fputs("  ", out);
        draw_level(map, level, out);
        fprintf(out, " %s", in_words(UNIT_BYTES, top_of(map, level)).text);
    }
    fputc('\n', out);
}

char *heatmap_draw(const mpi_flows *flows, uint32_t rank_count, bool has_colour)
{
    struct heatmap map = {.has_colour = has_colour};
    char *text = NULL;
    size_t size;
    FILE *out = rank_count > 0 ? open_memstream(&text, &size) : NULL;

    if (out == NULL)
        return xstrdup("");
    map.ranks_per_cell = (rank_count - 1) / MAX_CELLS + 1;
    map.cells = (rank_count - 1) / map.ranks_per_cell + 1;
    map.label_width = snprintf(NULL, 0, "%u", (map.cells - 1) * map.ranks_per_cell);
    fill(&map, flows);
    draw_receivers(&map, out);
    for (uint32_t row = 0; row < map.cells; row++)
        draw_row(&map, row, out);
    draw_legend(&map, out);
    fclose(out);
    return text;
}
