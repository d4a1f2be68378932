#include "tools/tprof/topics/loops/lines.h"

#include "common/base/sort.h"
#include "common/symbols/own_line.h"

#include <string.h>

/* How far before a loop its opening line is looked for. */
#define MAX_GUARD_BLOCKS 4
#define MAX_OPENING_LINES 8
#define NEARBY_INSTRUCTIONS 1024

struct inline_frame {
    const char *symbol;
    struct source_location at;
};

/* What an instruction tells about the lines of its loop, from the most trustworthy on. Compilers
 * give loads and integer work the lines of declarations, or of whatever came before. */
enum evidence {
    CONTROLS,
    WORKS,
    LOADS,
    ACCOMPANIES
};

struct witness {
    uint32_t chain;
    enum evidence evidence;
};
typedef ARRAY(struct witness) witness_array;

static bool is_same_text(const char *a, const char *b)
{
    return a == b || (a != NULL && b != NULL && strcmp(a, b) == 0);
}

static bool is_same_line(struct source_location a, struct source_location b)
{
    return a.line == b.line && is_same_text(a.file, b.file);
}

/* It ends at the program's own last line, unless the whole function is from a system header. */
static inline_chain read_chain(struct binary *binary, uint64_t address)
{
    const struct symbol *symbol = symbols_find(binary->symbols, binary->module, address);
    struct function_scope scopes[MAX_SCOPES] = {0};
    size_t count =
        scopes_at(&binary->scopes, binary->symbols, binary->module, address, scopes) ?: 1;
    struct own_line own;
    bool has_own = own_line_find(&binary->scopes, binary->symbols, binary->module, address, &own);
    inline_chain chain = {0};

    for (size_t i = 0; i < count; i++) {
        struct source_location at = i + 1 < count
                                        ? scopes[i + 1].called
                                        : (struct source_location){symbol->file, symbol->line};

        if (at.file == NULL || at.line == 0) {
            chain.count = 0;
            break;
        }
        *ARRAY_ADD(chain) = (struct inline_frame){scopes[i].symbol, at};
        if (has_own && own.callee != NULL && is_same_line(at, own.location))
            break;
    }
    return chain;
}

/* Returns NO_INDEX if the instruction has no line. */
static uint32_t chain_at(struct line_finder *finder, uint64_t address)
{
    uint64_t in_unit = address;
    Dwarf_Die unit;
    Dwarf_Line *row = symbols_unit(finder->binary->symbols, finder->binary->module, &in_unit, &unit)
                          ? dwarf_getsrc_die(&unit, in_unit)
                          : NULL;

    if (row == NULL)
        return NO_INDEX;

    uint32_t index = map_number(&finder->chain_of_row, (uintptr_t)row);

    if (index == finder->chains.count)
        *ARRAY_ADD(finder->chains) = read_chain(finder->binary, address);
    return finder->chains.items[index].count > 0 ? index : NO_INDEX;
}

static bool ends_round(const struct nest *nest, uint32_t loop, uint32_t block)
{
    if (nest->loop_of[block] != loop || last_of(nest->graph, block)->flow != FLOW_BRANCH)
        return false;
    EACH (next, nest->graph->blocks.items[block].next)
        if (!nest_contains(nest, loop, *next))
            return true;
    return false;
}

static enum evidence evidence_of(const struct instruction *instruction)
{
    if (instruction->operation >= OP_INTEGER || instruction->flow == FLOW_CALL ||
        instruction->operation == OP_INTEGER_DIVIDE ||
        (instruction->stores > 0 && instruction->is_for_array))
        return WORKS;
    return instruction->is_for_array || instruction->flow == FLOW_BRANCH ? LOADS : ACCOMPANIES;
}

static witness_array find_witnesses(struct line_finder *finder, uint32_t loop)
{
    const struct graph *graph = finder->nest->graph;
    witness_array witnesses = {0};

    EACH (index, finder->nest->loops.items[loop].blocks) {
        const struct block *block = &graph->blocks.items[*index];

        for (uint32_t i = block->first; i < block->end; i++) {
            const struct instruction *instruction = &graph->code->items[i];
            uint32_t chain = chain_at(finder, instruction->address);
            bool controls = i + 1 == block->end && ends_round(finder->nest, loop, *index);

            if (chain != NO_INDEX)
                *ARRAY_ADD(witnesses) =
                    (struct witness){chain, controls ? CONTROLS : evidence_of(instruction)};
        }
    }
    return witnesses;
}

static int by_evidence(const void *left, const void *right)
{
    const struct witness *a = left, *b = right;

    return COMPARE(a->evidence, b->evidence) ?: COMPARE(a->chain, b->chain);
}

/* The depth of the innermost call that has both chains, up to `most`. */
static uint32_t common_depth(const inline_chain *a, const inline_chain *b, uint32_t most)
{
    uint32_t depth = 0;

    while (depth < most && depth + 1 < b->count &&
           is_same_line(a->items[depth].at, b->items[depth].at) &&
           is_same_text(a->items[depth + 1].symbol, b->items[depth + 1].symbol))
        depth++;
    return depth;
}

/* The loop was written in the innermost function that has all its control and work. */
static struct loop_lines find_function(const struct line_finder *finder,
                                       const witness_array *witnesses)
{
    const inline_chain *first = &finder->chains.items[witnesses->items[0].chain];
    uint32_t depth = first->count - 1;

    EACH (witness, *witnesses)
        if (witness->evidence <= LOADS)
            depth = common_depth(first, &finder->chains.items[witness->chain], depth);
    return (struct loop_lines){.file = first->items[depth].at.file,
                               .symbol = first->items[depth].symbol,
                               .depth = depth,
                               .first = first->items[depth].at.line,
                               .last = first->items[depth].at.line,
                               .control = first->items[depth].at.line};
}

/* The chain's line in the loop's function and file, or 0. */
static uint32_t line_in(const inline_chain *chain, const struct loop_lines *lines)
{
    const struct inline_frame *frame =
        lines->depth < chain->count ? &chain->items[lines->depth] : NULL;

    return frame != NULL && is_same_text(frame->symbol, lines->symbol) &&
                   is_same_text(frame->at.file, lines->file)
               ? frame->at.line
               : 0;
}

bool has_index(const index_array *array, uint32_t index)
{
    EACH (item, *array)
        if (*item == index)
            return true;
    return false;
}

static void add_line(struct loop_lines *lines, uint32_t line, enum evidence evidence)
{
    if (evidence == CONTROLS && line < lines->control)
        lines->control = line;
    if (evidence <= WORKS && line < lines->first)
        lines->first = line;
    if (evidence <= LOADS && line > lines->last)
        lines->last = line;
    if (evidence == WORKS && !has_index(&lines->work, line))
        *ARRAY_ADD(lines->work) = line;
}

/* The nearest branch before the loop that decides whether it runs, or NULL. */
static const struct instruction *find_guard(const struct nest *nest, uint32_t loop)
{
    uint32_t block = nest->loops.items[loop].blocks.items[0];

    for (int steps = 0; steps < MAX_GUARD_BLOCKS; steps++) {
        const struct block *reached = &nest->graph->blocks.items[block];

        block = NO_INDEX;
        EACH (from, reached->previous)
            if (nest->loop_of[*from] == nest->loops.items[loop].parent && *from < block)
                block = *from;
        if (block == NO_INDEX)
            return NULL;
        if (last_of(nest->graph, block)->flow == FLOW_BRANCH)
            return last_of(nest->graph, block);
    }
    return NULL;
}

static uint32_t line_of(struct line_finder *finder, const struct instruction *instruction,
                        const struct loop_lines *lines)
{
    uint32_t chain = instruction != NULL ? chain_at(finder, instruction->address) : NO_INDEX;

    return chain != NO_INDEX ? line_in(&finder->chains.items[chain], lines) : 0;
}

/* The last line before the loop that has code nearby, or 0. With `must_idle` it is also 0 if that
 * code does work. */
static uint32_t line_before(struct line_finder *finder, uint32_t loop,
                            const struct loop_lines *lines, bool must_idle)
{
    const struct graph *graph = finder->nest->graph;
    uint32_t header = graph->blocks.items[finder->nest->loops.items[loop].blocks.items[0]].first;
    uint32_t last = 0, last_working = 0;

    for (uint32_t i = header > NEARBY_INSTRUCTIONS ? header - NEARBY_INSTRUCTIONS : 0;
         i < header + NEARBY_INSTRUCTIONS && i < graph->code->count; i++) {
        uint32_t line = line_of(finder, &graph->code->items[i], lines);

        if (line < lines->first && line > last)
            last = line;
        if (line < lines->first && line > last_working &&
            evidence_of(&graph->code->items[i]) == WORKS)
            last_working = line;
    }
    return last > last_working || !must_idle ? last : 0;
}

static void open_at(struct loop_lines *lines, uint32_t line)
{
    if (line != 0 && line < lines->first && lines->first - line <= MAX_OPENING_LINES)
        lines->first = line;
}

/* GCC may give every instruction of a vector body or an OpenMP loop the line of a statement in it.
 * The line of the `do` or `for` is then only on the code that prepares the loop. A loop that seems
 * to start at its branch may really do so, and only its guard can tell. */
static void add_opening_line(struct line_finder *finder, uint32_t loop, struct loop_lines *lines)
{
    open_at(lines, lines->control == lines->first
                       ? line_of(finder, find_guard(finder->nest, loop), lines)
                       : line_before(finder, loop, lines, true));
}

bool has_own_control_line(const struct loop_lines *lines)
{
    return lines->first == lines->last || !has_index(&lines->work, lines->control);
}

void lines_enclose(struct line_finder *finder, uint32_t loop, struct loop_lines *lines,
                   const struct loop_lines *inner)
{
    if (has_own_control_line(lines) || inner->file == NULL || inner->depth != lines->depth ||
        inner->first > lines->first || !is_same_text(inner->file, lines->file))
        return;
    lines->first = inner->first;
    open_at(lines, line_before(finder, loop, lines, false));
}

struct loop_lines lines_of_loop(struct line_finder *finder, uint32_t loop)
{
    witness_array witnesses = find_witnesses(finder, loop);

    if (witnesses.count == 0)
        return (struct loop_lines){0};
    SORT(witnesses, by_evidence);

    struct loop_lines lines = find_function(finder, &witnesses);

    EACH (witness, witnesses) {
        uint32_t line = line_in(&finder->chains.items[witness->chain], &lines);

        if (line != 0)
            add_line(&lines, line, witness->evidence);
    }
    if (has_index(&lines.work, lines.control))
        add_opening_line(finder, loop, &lines);
    free(witnesses.items);
    return lines;
}

bool is_from_loop_body(struct line_finder *finder, const struct instruction *instruction,
                       const struct loop_lines *lines)
{
    return lines->work.count > 0 && has_index(&lines->work, line_of(finder, instruction, lines));
}

void line_finder_free(struct line_finder *finder)
{
    EACH (chain, finder->chains)
        free(chain->items);
    free(finder->chains.items);
    map_free(&finder->chain_of_row);
}
