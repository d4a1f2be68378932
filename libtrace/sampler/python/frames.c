#include "libtrace/sampler/python/frames.h"

#include "common/base/compiler.h"

#include <pthread.h>

/* This ends a walk in which stale pointers form a circle. */
#define MAX_STEPS (4 * SAMPLES_MAX_FRAMES)
#define EVALUATION_SITES 32

struct walk {
    struct python_frames *python;
    const struct c_stack *stack;
    const struct python_interpreter *interpreter;
    const struct python_layout *layout;
    size_t placed;    /* how many of the Python frames have their runner */
    size_t runner;    /* the last that was found */
    size_t outermost; /* the runner of the frames that have no other */
    int steps;
};

/* The code addresses that were seen to call the evaluation function. */
static uint64_t evaluation_sites[EVALUATION_SITES];

static uintptr_t word_at(const struct walk *walk, uintptr_t address)
{
    return checked_word(&walk->python->reader.memory, address);
}

static bool can_go_on(const struct walk *walk)
{
    return walk->python->count < SAMPLES_MAX_FRAMES && walk->steps < MAX_STEPS;
}

/* Returns the frame's caller. */
static uintptr_t add_frame(struct walk *walk, uintptr_t frame)
{
    uint64_t word = code_reader_word(&walk->python->reader, frame);

    if (word != 0)
        walk->python->words[walk->python->count++] = word;
    walk->steps++;
    return word_at(walk, frame + walk->layout->frame.previous);
}

/* Gives the frames that have no runner yet the current one. */
static void place_frames(struct walk *walk)
{
    while (walk->placed < walk->python->count)
        walk->python->runners[walk->placed++] = (uint16_t)walk->runner;
}

static bool is_in_interpreter(const struct walk *walk, size_t index)
{
    return samples_mark_of(walk->stack->frames[index]) == walk->interpreter->module;
}

/* The runner is the C frame that has this variable, whichever part of its function it is in. */
static void place_frames_at(struct walk *walk, uintptr_t variable)
{
    const uintptr_t *pointers = walk->stack->stack_pointers;

    for (; walk->runner < walk->outermost; walk->runner++)
        if (variable >= pointers[walk->runner] && variable < pointers[walk->runner + 1] &&
            is_in_interpreter(walk, walk->runner))
            break;
    place_frames(walk);
}

/* A call links its _PyCFrame in before it has filled it. So its frames count only if they lead to
 * those of the call before. */
static void follow_cframes(struct walk *walk, uintptr_t cframe)
{
    const struct python_layout *layout = walk->layout;

    for (; cframe != 0 && can_go_on(walk); walk->steps++) {
        uintptr_t outer = word_at(walk, cframe + layout->thread.previous_cframe);
        uintptr_t frame = word_at(walk, cframe + layout->thread.frame);
        uintptr_t end = word_at(walk, outer + layout->thread.frame);

        while (frame != end && frame != 0 && can_go_on(walk))
            frame = add_frame(walk, frame);
        if (frame != end && walk->python->count < SAMPLES_MAX_FRAMES)
            walk->python->count = walk->placed;
        else
            place_frames_at(walk, cframe);
        cframe = outer;
    }
}

/* The compiler moves the rare parts of the evaluation function out of its symbol. Such a part is
 * known by its caller, which has called the main part before. */
static bool is_evaluation(const struct walk *walk, size_t index)
{
    if (!is_in_interpreter(walk, index))
        return false;

    bool is_main = code_span_holds(&walk->interpreter->evaluate_frame, walk->stack->frames[index]);
    uint64_t site = walk->stack->frames[index + 1];

    for (size_t i = 0; i < EVALUATION_SITES && is_in_interpreter(walk, index + 1); i++) {
        uint64_t known = LOAD(evaluation_sites[i]);

        if (known == 0 && is_main)
            STORE(evaluation_sites[i], site);
        if (known == 0 || known == site)
            return is_main || known == site;
    }
    return is_main;
}

static void follow_shims(struct walk *walk, uintptr_t frame)
{
    const struct python_layout *layout = walk->layout;

    for (; frame != 0 && can_go_on(walk); walk->steps++)
        if (checked_byte(&walk->python->reader.memory, frame + layout->frame.owner) ==
            OWNED_BY_C_STACK) {
            place_frames_at(walk, frame);
            frame = word_at(walk, frame + layout->frame.previous);
        } else {
            frame = add_frame(walk, frame);
        }
    /* A deep recursion has used up the room before its shim was reached. */
    walk->runner += walk->placed > 0 && walk->runner < walk->outermost;
    while (walk->runner < walk->outermost && !is_evaluation(walk, walk->runner))
        walk->runner++;
    place_frames(walk);
}

/* Pairs the frames with the calls of the evaluation function. A call that has no frame, not yet or
 * no longer, is the innermost. */
static void follow_calls(struct walk *walk, uintptr_t frame)
{
    uint16_t calls[SAMPLES_MAX_FRAMES];
    size_t count = 0;

    while (frame != 0 && can_go_on(walk))
        frame = add_frame(walk, frame);
    for (size_t i = 0; i + 1 < walk->stack->count; i++)
        if (is_evaluation(walk, i))
            calls[count++] = (uint16_t)i;
    for (size_t i = count > walk->python->count ? count - walk->python->count : 0; i < count; i++)
        walk->python->runners[walk->placed++] = calls[i];
}

/* If the C frames were not followed to their end, Python's go on below the unknown callers. */
static size_t outermost_runner(const struct walk *walk)
{
    size_t index = walk->stack->count - 1;

    if (walk->stack->frames[index] != SAMPLES_UNKNOWN_CALLERS)
        while (index > 0 && !is_in_interpreter(walk, index))
            index--;
    return index;
}

static void follow_thread(struct walk *walk, uintptr_t thread)
{
    const struct python_layout *layout = walk->layout;
    uintptr_t holder =
        layout->thread.cframe != 0 ? word_at(walk, thread + layout->thread.cframe) : thread;

    walk->outermost = outermost_runner(walk);
    if (layout->linkage == BY_CFRAMES)
        follow_cframes(walk, holder);
    else if (layout->linkage == BY_SHIMS)
        follow_shims(walk, word_at(walk, holder + layout->thread.frame));
    else
        follow_calls(walk, word_at(walk, holder + layout->thread.frame));
    walk->runner = walk->outermost;
    place_frames(walk);
}

void python_frames_take(struct python_frames *python, const struct c_stack *stack)
{
    const struct python_interpreter *interpreter =
        python_interpreter_in(stack->frames, stack->count);
    uintptr_t thread = interpreter != NULL ? (uintptr_t)interpreter->thread_state() : 0;

    python->count = 0;
    if (thread == 0)
        return;

    struct walk walk = {.python = python,
                        .stack = stack,
                        .interpreter = interpreter,
                        .layout = interpreter->layout};

    code_reader_begin(&python->reader, interpreter);
    /* As the interpreter ends, it frees the states of threads that still run. */
    if (word_at(&walk, thread + walk.layout->thread.id) == (uintptr_t)pthread_self())
        follow_thread(&walk, thread);
}
