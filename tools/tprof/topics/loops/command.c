/* tprof loops: the hot loops, and whether they are vectorised. */
#include "tools/tprof/cli/command.h"
#include "common/base/sort.h"
#include "common/symbols/shorten.h"
#include "tools/tprof/cli/notes.h"
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/hot_loops.h"

#include <inttypes.h>
#include <math.h>

#define MIN_FUNCTION_SHARE 0.001
#define TEXT_ROWS 15
/* Notes are only for loops with this share of the sampled time. */
#define NOTED_SHARE 0.02

static const struct column COLUMNS[] = {
    {"function", NULL, UNIT_TEXT},      {"file", NULL, UNIT_TEXT},
    {"first_line", NULL, UNIT_ID},      {"last_line", NULL, UNIT_ID},
    {"self_s", "Own", UNIT_SECONDS},    {"share", "Share", UNIT_FRACTION},
    {"total_s", "Total", UNIT_SECONDS}, {"vector_share", "Vector", UNIT_FRACTION},
    {"vector_bits", "Bits", UNIT_ID},   {"loads", "Loads", UNIT_COUNT},
    {"stores", "Stores", UNIT_COUNT},   {"flops", "Flops", UNIT_COUNT},
    {"divisions", "Div", UNIT_COUNT},   {"square_roots", "Sqrt", UNIT_COUNT},
    {"calls", "Calls", UNIT_COUNT},     {"branches", NULL, UNIT_COUNT},
    {"instructions", NULL, UNIT_COUNT}, {"verdict", NULL, UNIT_TEXT},
    {"scalable", NULL, UNIT_FLAG},      {"innermost", NULL, UNIT_FLAG},
    {"versions", NULL, UNIT_COUNT},     {"callee", NULL, UNIT_TEXT},
    {"module", NULL, UNIT_TEXT},        {"address", NULL, UNIT_TEXT},
    {"compiler", NULL, UNIT_TEXT},      {"place", "Loop", UNIT_TEXT},
    {NULL, "Function", UNIT_TEXT},      {0}};

static const char *verdict_of(struct vector_use use)
{
    if (isnan(use.share))
        return NULL;
    return use.share >= MOSTLY_VECTOR_SHARE   ? "vector"
           : use.share >= PARTLY_VECTOR_SHARE ? "partly vector"
                                              : "scalar";
}

static json_t *cell_if_known(double count)
{
    return isnan(count) ? json_null() : cell_count((uint64_t)count);
}

/* Takes over `text`. */
static json_t *cell_freeing(char *text)
{
    json_t *cell = cell_text(text);

    free(text);
    return cell;
}

static void add_row(struct table *table, const struct hot_loop *loop, double sampled)
{
    const struct round *round = &loop->round;
    bool is_scalable = loop->vector.bits == SCALABLE_BITS;

    TABLE_ADD(table, cell_text(loop->function), cell_text(loop->file), cell_id(loop->first_line),
              cell_id(loop->last_line), cell_number(loop->self), cell_number(loop->self / sampled),
              cell_number(loop->total), cell_number(loop->vector.share),
              cell_id(is_scalable || isnan(loop->vector.share) ? NONE : loop->vector.bits),
              cell_if_known(round->loads), cell_if_known(round->stores),
              cell_if_known(round->flops), cell_if_known(round->divisions),
              cell_if_known(round->roots), cell_count(round->calls), cell_count(round->branches),
              cell_count(round->instructions), cell_text(verdict_of(loop->vector)),
              json_boolean(is_scalable), json_boolean(loop->is_innermost),
              cell_count(loop->versions),
              cell_text(loop->callees.count > 0 ? loop->callees.items[0].routine->name : NULL),
              cell_text(loop->routine->module), cell_format("0x%" PRIx64, loop->address),
              cell_text(loop->producer), cell_freeing(hot_loop_place(loop)),
              cell_freeing(shorten_name(loop->function, SHORTEN_TO_NAME)));
}

static void add_notes(struct report *report, const struct hot_loop *loop, double noted)
{
    if (loop->self + loop->math < noted)
        return;

    char *place = hot_loop_place(loop);

    if (loop->math > loop->self)
        report_note(report, "The loop at %s also spends %s in mathematical functions. It calls %s.",
                    place, in_words(UNIT_SECONDS, loop->math).text,
                    loop->callees.items[0].routine->name);
    if (loop->file == NULL)
        report_note(report, "A loop without lines is named by its address, and its vector body and "
                            "remainder are rows of their own. Build with -g.");
    if (loop->widest_bits > 0 && loop->vector.share < PARTLY_VECTOR_SHARE)
        report_note(report, "The loop at %s has a vector version, which hardly ran.", place);
    if (isnan(loop->round.loads))
        report_note(report, "The loop at %s has an instruction that tprof does not know.", place);
    if (loop->vector.bits == SCALABLE_BITS)
        report_note(report,
                    "The width of SVE's vectors is the processor's choice, and is not known.");
    free(place);
}

static const char *why_none(const struct stacks *stacks, const struct hot_loops *loops)
{
    if (stacks == NULL)
        return "This run was not sampled: start it with tracerun -c samples.";
    if (stacks->samples == 0)
        return "No sample fell in this view.";
    if (disassembler_problem() != NULL)
        return disassembler_problem();
    if (!loops->has_addresses)
        return "No sample has an address in the program's own machine code, so no loops can be "
               "found. Samples of Python code, of other tools and of tprof 0.1.0 have none.";
    return loops->has_read_any ? "No sample fell in a loop of the program's own machine code."
                               : NULL;
}

static void add_facts(struct report *report, const struct stacks *stacks,
                      const struct hot_loops *loops)
{
    double own = loops->has_read_any ? 0 : NAN, vector = own;

    EACH (loop, loops->list) {
        own += loop->self;
        vector += isnan(loop->vector.share) ? 0 : loop->self * loop->vector.share;
    }
    report_fact(report, "sampled_s", "Sampled time", UNIT_SECONDS,
                cell_number(stacks != NULL ? stacks->seconds : NAN), "of all threads together");
    report_fact(report, "loops_s", "In loops", UNIT_SECONDS, cell_number(own),
                "without what they call");
    report_fact(report, "vector_s", "In vector code", UNIT_SECONDS, cell_number(vector), NULL);
}

static int report_loops(const struct call *call, struct trace *trace, struct report *report)
{
    const struct stacks *stacks = stacks_of(
        trace, call_option(call, "open-libraries") != NULL ? LIBRARIES_OPEN : LIBRARIES_CLOSED);
    struct hot_loops loops = {0};

    if (stacks != NULL && disassembler_problem() == NULL)
        loops = hot_loops_find(stacks, (struct reading_limit){MIN_FUNCTION_SHARE, true});
    add_facts(report, stacks, &loops);

    struct table *table =
        report_table(report, "loops", "Loops, with the counts of one round", COLUMNS);
    const char *absence = loops.list.count == 0 ? why_none(stacks, &loops) : NULL;

    table->text_rows = TEXT_ROWS;
    EACH (problem, loops.problems)
        report_note(report, "%s", *problem);
    if (absence != NULL)
        report_note(report, "%s", absence);
    if (stacks != NULL) {
        EACH (loop, loops.list) {
            add_row(table, loop, stacks->seconds);
            add_notes(report, loop, NOTED_SHARE * stacks->seconds);
        }
        report_gaps(report, stacks->trace);
    }
    hot_loops_free(&loops);
    return STATUS_OK;
}

static const struct command command = {
    .name = "loops",
    .summary = "which loops are hot, and whether they are vectorised",
    .description =
        "Reads the machine code in which the samples fell, and prints its loops, the hottest "
        "first. "
        "Own time leaves out inner loops and calls, and total time includes them. Both are "
        "estimates "
        "from samples, summed over all threads and ranks.\n"
        "Vector is the share of the own time that went to vector instructions, and Bits is their "
        "width, or 0 for a scalar loop. The counts are those of one round of the machine loop with "
        "most time, which may do several rounds of the source's loop at once.\n"
        "The program's files must be where they were in the run, unchanged. Lines need a program "
        "built with -g.",
    .options =
        (const struct command_option[]){
            {"open-libraries", 0, NULL, "show the loops inside libraries such as BLAS and FFTW"},
            {0}},
    .report = report_loops};
REGISTER_COMMAND(command);
