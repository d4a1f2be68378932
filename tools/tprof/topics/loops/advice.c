#include "tools/tprof/topics/loops/advice.h"

#include "common/symbols/shorten.h"
#include "tools/tprof/topics/loops/code/disassembler.h"
#include "tools/tprof/topics/loops/compiler.h"
#include "tools/tprof/topics/loops/hot_loops.h"

#include <math.h>

/* The share of the window that a loop must take. */
#define HOT_SHARE 0.1
/* Less than this is too little to judge by. */
#define MIN_SAMPLES 50
#define MIN_SECONDS 0.2
/* The share of a loop's time that vectors are guessed to save. The narrowest would save half, but
 * many loops wait for memory. */
#define SAVED_SHARE 0.25
#define MAX_LOOPS 2

static double work_seconds(const struct hot_loop *loop)
{
    return loop->self - loop->kernel + loop->math;
}

/* A loop that only updates a few variables, each from its last value, has nothing to do side by
 * side. Nor has one that is mostly a frame around inner loops or calls. */
static bool could_be_vectorised(const struct hot_loop *loop)
{
    const struct round *round = &loop->round;

    return loop->vector.share < PARTLY_VECTOR_SHARE && (round->is_floating || loop->math > 0) &&
           (round->uses_arrays || (round->has_reduction && !round->has_recurrence)) &&
           work_seconds(loop) >= loop->total / 2;
}

static void describe_calls(FILE *out, const struct hot_loop *loop)
{
    char *name =
        shorten_name(loop->callees.count > 0 ? loop->callees.items[0].routine->name : "a function",
                     SHORTEN_TO_NAME);

    fprintf(out, " It calls %s, which must %s.", name,
            loop->math > 0 ? "have a vector form, as glibc's functions have with -ffast-math"
                           : "be inlined or declared with omp declare simd");
    free(name);
}

static void describe_obstacles(FILE *out, const struct hot_loop *loop)
{
    const struct round *round = &loop->round;
    bool is_strict = !was_built_with(loop->producer, "-ffast-math -Ofast");

    if (round->calls > 0)
        describe_calls(out, loop);
    if (round->branches > 0)
        fprintf(out, " It has %u branch%s in a round%s.", round->branches,
                round->branches == 1 ? "" : "es",
                round->roots > 0 && is_strict && !was_built_with(loop->producer, "-fno-math-errno")
                    ? "; in C and C++, sqrt needs one unless you add -fno-math-errno"
                    : "");
    if (round->has_recurrence)
        fputs(" Each round needs a result of the round before.", out);
    else if (round->has_reduction && is_strict)
        fputs(
            " It has a reduction, whose order the compiler may change only with -ffast-math or an "
            "OpenMP simd reduction.",
            out);
}

static char *advice_text(const struct hot_loop *loop, double share)
{
    char *text = NULL, *place = hot_loop_place(loop);
    char *name = shorten_name(loop->function, SHORTEN_TO_NAME);
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    if (out == NULL)
        abort();
    fprintf(out,
            "Scalar loop: the loop at %s in %s takes %s of the sampled time, one number at a time.",
            place, name, in_words(UNIT_FRACTION, share).text);
    if (loop->widest_bits > 0) {
        fputs(" It has a vector version, which hardly ran: the loop may be too short for that, or "
              "its arrays may overlap.",
              out);
    } else {
        describe_obstacles(out, loop);
        describe_compiler(out, loop->producer);
    }
    fputs(" The gain is a rough estimate, a quarter of its time.", out);
    fclose(out);
    free(name);
    free(place);
    return text;
}

void advise_on_loops(struct adviser *adviser)
{
    const struct stacks *stacks = stacks_of(adviser->trace, LIBRARIES_CLOSED);

    if (stacks == NULL || stacks->samples < MIN_SAMPLES || stacks->seconds < MIN_SECONDS ||
        disassembler_problem() != NULL)
        return;

    struct hot_loops loops = hot_loops_find(stacks, (struct reading_limit){HOT_SHARE, false});
    /* Threads work side by side, so the samples of a rank stand for at most its window. */
    double busy = fmin(adviser->window, stacks->seconds / adviser->ranks);
    size_t most = adviser->list.count + MAX_LOOPS;

    EACH (loop, loops.list) {
        double share = work_seconds(loop) / stacks->seconds;

        if (adviser->list.count < most && could_be_vectorised(loop) &&
            share * (double)stacks->samples >= MIN_SAMPLES && share * busy >= MIN_SECONDS &&
            is_worth_advice(adviser, share * busy, HOT_SHARE))
            *ARRAY_ADD(adviser->list) = (struct advice){.kind = "scalar_loop",
                                                        .command = "loops",
                                                        .gain = SAVED_SHARE * share * busy,
                                                        .function = NONE,
                                                        .site = NONE,
                                                        .rank = NONE,
                                                        .text = advice_text(loop, share)};
    }
    hot_loops_free(&loops);
}
