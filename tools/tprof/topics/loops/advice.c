#include "tools/tprof/topics/loops/advice.h"

#include "common/symbols/shorten.h"
#include "tools/tprof/topics/loops/compiler.h"
#include "tools/tprof/topics/loops/hot_loops.h"

/* The share of the sampled time from which a loop counts. */
#define HOT_SHARE 0.04
/* For all of them together, less than this is too little to judge by. */
#define MIN_SAMPLES 100
#define MIN_SECONDS 0.2
/* The share of a loop's time that vectors are guessed to save. The narrowest would save half, but
 * many loops wait for memory. */
#define SAVED_SHARE 0.25
#define MAX_OTHERS_NAMED 5

typedef ARRAY(const struct hot_loop *) loop_pointers;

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
    char *name = shorten_name(loop->callees.count > 0 ? loop->callees.items[0].routine->bare_name
                                                      : "a function",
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

static void name_loop(FILE *out, const struct hot_loop *loop)
{
    char *place = hot_loop_place(loop), *name = shorten_name(loop->function, SHORTEN_TO_NAME);

    fprintf(out, "%s in %s", place, name);
    free(name);
    free(place);
}

static void describe_hottest(FILE *out, const struct hot_loop *loop, double sampled)
{
    fputs("Scalar loop: the loop at ", out);
    name_loop(out, loop);
    fprintf(out, " takes %s of the sampled time, and is not vectorised.",
            in_words(UNIT_FRACTION, work_seconds(loop) / sampled).text);
    if (loop->widest_bits > 0) {
        fputs(
            " Its vector version hardly ran: the loop may be too short for that, or its arrays may "
            "overlap.",
            out);
    } else {
        describe_obstacles(out, loop);
        describe_compiler(out, loop->producer);
    }
}

static char *advice_text(const loop_pointers *scalar, double sampled)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    if (out == NULL)
        abort();
    describe_hottest(out, scalar->items[0], sampled);
    for (size_t i = 1; i < scalar->count && i <= MAX_OTHERS_NAMED; i++) {
        fputs(i == 1 ? " Scalar too: " : ", ", out);
        name_loop(out, scalar->items[i]);
    }
    fputs(scalar->count == 1 ? " The gain is a rough estimate, a quarter of its time."
                             : ". The gain is a rough estimate, a quarter of their time.",
          out);
    fclose(out);
    return text;
}

static int by_work(const void *left, const void *right)
{
    const struct hot_loop *a = *(const struct hot_loop *const *)left;
    const struct hot_loop *b = *(const struct hot_loop *const *)right;

    return compare_seconds(work_seconds(b), work_seconds(a)) ?: COMPARE(a, b);
}

/* By what factor the threads' work took longer because they waited for a processor. */
static double slowdown_of(const struct stacks *stacks)
{
    double seconds = stacks->seconds;

    EACH (thread, stacks->threads)
        EACH (hit, thread->others)
            seconds += stacks->ends[hit->context].state == SAMPLES_STARVED ? hit->seconds : 0;
    return seconds / stacks->seconds;
}

static void advise(struct adviser *adviser, const struct stacks *stacks,
                   const loop_pointers *scalar)
{
    double share = 0;

    EACH (loop, *scalar)
        share += work_seconds(*loop) / stacks->seconds;

    double seconds = share * mean_sampled_seconds(adviser, stacks->seconds);

    if (scalar->count == 0 || share * (double)stacks->samples < MIN_SAMPLES ||
        seconds < MIN_SECONDS ||
        !is_worth_advice(adviser, seconds * slowdown_of(stacks), MAJOR_SHARE))
        return;
    *ARRAY_ADD(adviser->list) = (struct advice){
        .kind = ADVICE_SCALAR_LOOP,
        .command = "loops",
        .gain = SAVED_SHARE * seconds,
        .function =
            stacks_with_calls(adviser->trace) != NULL ? scalar->items[0]->routine->function : NONE,
        .site = NONE,
        .rank = NONE,
        .text = advice_text(scalar, stacks->seconds)};
}

void advise_on_loops(struct adviser *adviser)
{
    const struct stacks *stacks = stacks_of(adviser->trace, LIBRARIES_CLOSED);

    if (stacks == NULL || stacks->samples < MIN_SAMPLES || stacks->seconds < MIN_SECONDS)
        return;

    struct hot_loops loops = hot_loops_find(stacks, (struct reading_limit){HOT_SHARE, false});
    loop_pointers scalar = {0};

    EACH (loop, loops.list)
        if (could_be_vectorised(loop) && work_seconds(loop) >= HOT_SHARE * stacks->seconds)
            *ARRAY_ADD(scalar) = loop;
    SORT(scalar, by_work);
    advise(adviser, stacks, &scalar);
    free(scalar.items);
    hot_loops_free(&loops);
}
