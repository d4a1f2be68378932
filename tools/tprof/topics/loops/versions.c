#include "tools/tprof/topics/loops/versions.h"

#include "common/base/sort.h"

#include <string.h>

typedef ARRAY(struct spot *) spot_pointers;

struct function_reader {
    struct line_finder finder;
    const struct routine *routine;
    version_array *versions;
    uint32_t first; /* the version of the function's first loop */
};

static spot_pointers take_spots(const struct function_code *code, struct spot *spots, size_t count)
{
    spot_pointers taken = {0};

    EACH (piece, code->pieces)
        for (struct spot *spot = spots; spot < spots + count && spot->address < piece->end; spot++)
            if (spot->address >= piece->start && !spot->is_read) {
                spot->is_read = true;
                *ARRAY_ADD(taken) = spot;
            }
    return taken;
}

/* Clang's OpenMP bodies, whose names start with a dot, are named like the frame. */
static char *function_name(const struct routine *routine, const struct loop_lines *lines)
{
    return lines->depth == 0 || lines->symbol == NULL || *lines->symbol == '.'
               ? xstrdup(routine->bare_name)
               : symbols_readable(lines->symbol);
}

static void add_version(struct function_reader *reader, uint32_t index)
{
    const struct nest *nest = reader->finder.nest;
    const struct machine_loop *loop = &nest->loops.items[index];
    const struct block *blocks = nest->graph->blocks.items;
    uint64_t address = nest->graph->code->items[blocks[loop->blocks.items[0]].first].address;
    const struct binary *binary = reader->finder.binary;
    struct version version = {
        .routine = reader->routine,
        .producer = symbols_producer(binary->symbols, binary->module, address),
        .address = address,
        .lines = lines_of_loop(&reader->finder, index),
        .round = round_of(nest, index),
        .parent = loop->parent != NO_INDEX ? reader->first + loop->parent : NONE,
        .height = loop->height};

    version.function = function_name(reader->routine, &version.lines);
    for (uint32_t i = 0; i < index; i++)
        if (nest->loops.items[i].parent == index)
            lines_enclose(&reader->finder, index, &version.lines,
                          &reader->versions->items[reader->first + i].lines);
    EACH (block, loop->blocks)
        version.seconds += nest->loop_of[*block] == index ? blocks[*block].seconds : 0;
    *ARRAY_ADD(*reader->versions) = version;
}

/* A compiler may write out a loop's first or last rounds as straight code beside it. Returns the
 * loop directly inside `around` of which `instruction` is such a round, or NO_INDEX. */
static uint32_t unrolled_from(struct function_reader *reader, const struct instruction *instruction,
                              uint32_t around)
{
    const struct nest *nest = reader->finder.nest;

    for (uint32_t i = 0; i < nest->loops.count; i++)
        if (nest->loops.items[i].parent == around && nest->loops.items[i].height == 0 &&
            is_from_loop_body(&reader->finder, instruction,
                              &reader->versions->items[reader->first + i].lines))
            return i;
    return NO_INDEX;
}

static void place_spot(struct function_reader *reader, struct spot *spot)
{
    const struct graph *graph = reader->finder.nest->graph;
    uint32_t index = instruction_at(graph->code, spot->address);
    uint32_t loop = reader->finder.nest->loop_of[graph->block_of[index]];
    uint32_t unrolled = unrolled_from(reader, &graph->code->items[index], loop);

    if (unrolled != NO_INDEX) {
        spot->version = reader->first + unrolled;
        spot->vector = vector_use_of_block(graph, graph->block_of[index]);
    } else if (loop != NO_INDEX) {
        spot->version = reader->first + loop;
        spot->vector = reader->versions->items[spot->version].round.vector;
    }
}

static void read_loops(struct function_reader *reader, struct function_code *code,
                       const spot_pointers *spots)
{
    EACH (spot, *spots)
        code->instructions.items[instruction_at(&code->instructions, (*spot)->address)].seconds +=
            (*spot)->total;

    struct graph graph = graph_build(&code->instructions, code->entry);
    struct nest nest = nest_find(&graph);

    reader->finder.nest = &nest;
    for (uint32_t i = 0; i < nest.loops.count; i++)
        add_version(reader, i);
    EACH (spot, *spots)
        place_spot(reader, *spot);
    reader->finder.nest = NULL;
    nest_free(&nest);
    graph_free(&graph);
}

bool versions_add_function(version_array *versions, struct binary *binary, struct spot *spots,
                           size_t count, struct spot *spot)
{
    struct function_reader reader = {{.binary = binary}, spot->routine, versions, versions->count};
    struct function_code code;
    bool is_decoded = binary_read_function(binary, spot->address, &code);
    spot_pointers own = take_spots(&code, spots, count);

    if (is_decoded)
        read_loops(&reader, &code, &own);
    line_finder_free(&reader.finder);
    function_code_free(&code);
    free(own.items);
    return is_decoded;
}

void versions_free(version_array *versions)
{
    EACH (version, *versions) {
        free(version->function);
        free(version->lines.work.items);
    }
    free(versions->items);
}

static bool share_most_work(const struct loop_lines *a, const struct loop_lines *b)
{
    size_t shared = 0;

    EACH (line, a->work)
        shared += has_index(&b->work, *line);
    return 2 * shared > a->work.count || 2 * shared > b->work.count;
}

/* A vector body's branch often has the line of the last statement, and not that of the loop. */
bool is_same_source_loop(const struct version *a, const struct version *b)
{
    if (a->lines.file == NULL || b->lines.file == NULL || a->lines.first > b->lines.last ||
        b->lines.first > a->lines.last || strcmp(a->function, b->function) != 0 ||
        strcmp(a->lines.file, b->lines.file) != 0)
        return false;
    return (has_own_control_line(&a->lines) && a->lines.control == b->lines.control &&
            a->lines.first == b->lines.first) ||
           (a->height == b->height && share_most_work(&a->lines, &b->lines));
}
