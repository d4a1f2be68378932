/* Finding loops and counting their rounds, in code of known construction. */
#include "test/loops/assembled.h"
#include "test/loops/invariants.h"
#include "test/support/random.h"
#include "tools/tprof/topics/loops/code/round.h"

#include <math.h>

Test(graphs, random_jumps_keep_the_invariants)
{
    uint64_t seed = 16;

    for (int round = 0; round < 2000; round++) {
        size_t count = 1 + random_below(&seed, 40);
        instruction_array code = {0};

        for (size_t i = 0; i < count; i++) {
            struct instruction next = {.address = i, .size = 1, .result = NO_REGISTER};

            next.flow = random_below(&seed, 2) ? random_below(&seed, FLOW_END + 1) : FLOW_NEXT;
            next.target = random_below(&seed, count + 1);
            next.seconds = (double)random_below(&seed, 2);
            *ARRAY_ADD(code) = next;
        }

        const char *fault = fault_in_loops(&code);

        cr_assert_null(fault, "round %d: %s", round, fault);
        free(code.items);
    }
}

struct found {
    size_t loops;
    struct round round; /* of the first innermost loop */
};

/* All samples are in instruction number `sampled`. */
static struct found find_in(enum architecture architecture, const char *text, size_t sampled)
{
    instruction_array code = assembled(architecture, text);

    code.items[sampled].seconds = 1;

    struct graph graph = graph_build(&code, 0);
    struct nest nest = nest_find(&graph);
    struct found found = {.loops = nest.loops.count};

    if (found.loops > 0)
        found.round = round_of(&nest, 0);
    nest_free(&nest);
    graph_free(&graph);
    free(code.items);
    return found;
}

static struct round x86_round(const char *body)
{
    char *text = xasprintf("top: %s\n dec rcx\n jnz top\n ret\n", body);
    struct found found = find_in(ARCHITECTURE_X86_64, text, 0);

    cr_assert_eq(found.loops, 1);
    free(text);
    return found.round;
}

Test(graphs, a_round_has_exact_counts)
{
    struct round round =
        x86_round("vmovupd ymm0, [rsi]; vfmadd213pd ymm0, ymm1, [rdx]; vsqrtpd ymm0, ymm0;"
                  "vdivpd ymm0, ymm0, ymm2; vaddsd xmm3, xmm4, xmm4; vmovupd [rdi], ymm0;"
                  "call rbx");

    cr_assert(round.loads == 2 && round.stores == 1 && round.flops == 8 + 4 + 4 + 1);
    cr_assert(round.divisions == 1 && round.roots == 1 && round.calls == 1 && round.branches == 0);
    cr_assert(round.instructions == 9 && round.vector.share == 0.75 && round.vector.bits == 256);
}

Test(graphs, packed_logic_around_scalar_arithmetic_is_scalar)
{
    struct round round = x86_round("pxor xmm0, xmm0; cvtsi2sd xmm0, rcx; andpd xmm0, [rip + 64];"
                                   "xorpd xmm0, xmm2; movapd xmm1, xmm0; movsd [rdi], xmm1");

    cr_assert(round.vector.share == 0 && round.vector.bits == 0);
    cr_assert_eq(
        x86_round("movsd xmm0, [rsi]; andpd xmm0, [rip + 64]; movsd [rdi], xmm0").vector.share, 0);
    cr_assert_eq(x86_round("movupd xmm0, [rsi]; andpd xmm0, xmm1; movupd [rdi], xmm0").vector.share,
                 1);
}

Test(graphs, an_unknown_instruction_is_never_called_scalar)
{
    struct round narrow = x86_round("vaddph xmm0, xmm1, xmm2; addsd xmm3, xmm4");
    struct round wide = x86_round("vaddph zmm0, zmm1, [rsi]");

    cr_assert(isnan(narrow.vector.share) && isnan(narrow.flops) && isnan(narrow.loads));
    cr_assert(wide.vector.share == 1 && wide.vector.bits == 512 && isnan(wide.flops));
}

Test(graphs, reductions_are_told_from_recurrences)
{
    static const struct {
        const char *body;
        bool has_reduction, has_recurrence;
    } CASES[] = {{"movsd xmm1, [rsi]; mulsd xmm1, xmm2; addsd xmm0, xmm1", true, false},
                 {"vfmadd231sd xmm0, xmm1, [rsi]", true, false},
                 {"movsd xmm1, [rsi]; maxsd xmm1, xmm0; movapd xmm0, xmm1", true, false},
                 {"vfmadd213sd xmm0, xmm1, [rsi]", false, true},
                 {"mulsd xmm0, xmm1; addsd xmm0, [rsi]", false, true},
                 {"vcvtsi2sd xmm0, xmm0, rcx; vaddsd xmm0, xmm0, xmm1", false, false},
                 {"xorpd xmm0, xmm0; addsd xmm0, [rsi]", false, false}};

    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct round round = x86_round(CASES[i].body);

        cr_expect(round.has_reduction == CASES[i].has_reduction &&
                      round.has_recurrence == CASES[i].has_recurrence,
                  "%s", CASES[i].body);
    }
    cr_assert(find_in(ARCHITECTURE_AARCH64, "top: fmadd d0, d1, d2, d0\n cbnz x0, top\n", 0)
                  .round.has_reduction);
    cr_assert(find_in(ARCHITECTURE_AARCH64, "top: fmadd d0, d0, d2, d1\n tbz x0, #3, top\n", 0)
                  .round.has_recurrence);
}

Test(graphs, a_round_takes_the_sampled_path)
{
    static const char CODE[] = "top: jz other; divsd xmm0, xmm1; jmp join\n"
                               "other: sqrtsd xmm0, xmm1\n"
                               "join: jnz top; ret\n";
    struct round first = find_in(ARCHITECTURE_X86_64, CODE, 1).round;
    struct round second = find_in(ARCHITECTURE_X86_64, CODE, 3).round;

    cr_assert(first.divisions == 1 && first.roots == 0 && first.branches == 1);
    cr_assert(second.divisions == 0 && second.roots == 1);
}

Test(graphs, a_loop_closes_through_a_jump_table)
{
    struct found found = find_in(ARCHITECTURE_X86_64,
                                 "top: jmp [rax*8 + 4096]\n"
                                 "nop; divsd xmm0, xmm1; jmp join\n"
                                 "sqrtsd xmm0, xmm1\n"
                                 "join: jnz top; ret\n",
                                 2);

    cr_assert(found.loops == 1 && found.round.divisions == 1);
}

Test(graphs, jumps_backwards_without_a_cycle_are_no_loop)
{
    /* The first switch's case lies behind the second switch. */
    cr_assert_eq(
        find_in(ARCHITECTURE_X86_64, "jmp rax\n second: jmp rbx\n ret\n inc rax; jmp second\n", 0)
            .loops,
        0);
    /* The call does not return. */
    cr_assert_eq(
        find_in(ARCHITECTURE_X86_64,
                "jz rare\n back: js fatal; ret\n fatal: call rax\n rare: inc rax; jmp back\n", 0)
            .loops,
        0);
}
