/* The decoders, against instructions whose meaning is known and which an assembler has encoded. */
#include "test/loops/assembled.h"
#include "test/loops/invariants.h"
#include "test/support/random.h"

#include <stdio.h>

struct example {
    const char *text;
    enum operation operation;
    int bits, loads, stores;
};

static const struct example X86[] = {
    {"addsd xmm0, xmm1", OP_ADD, 0, 0, 0},
    {"vmulss xmm0, xmm1, [rax]", OP_MULTIPLY, 0, 1, 0},
    {"divpd xmm0, [rax]", OP_DIVIDE, 128, 1, 0},
    {"vsqrtps ymm0, ymm1", OP_ROOT, 256, 0, 0},
    {"vfnmsub213pd ymm0, ymm1, [rax]", OP_FUSED, 256, 1, 0},
    {"cvtsi2sd xmm0, rax", OP_FLOAT, 0, 0, 0},
    {"cvttsd2si eax, [rax]", OP_FLOAT, 0, 1, 0},
    {"cvtps2pd xmm0, xmm1", OP_FLOAT, 128, 0, 0},
    {"cmpltsd xmm0, xmm1", OP_FLOAT, 0, 0, 0},
    {"pxor xmm0, xmm0", OP_MOVE, 0, 0, 0},
    {"andpd xmm0, xmm1", OP_MOVE, 0, 0, 0},
    {"movapd xmm0, xmm1", OP_MOVE, 0, 0, 0},
    {"movsd [rax], xmm0", OP_MOVE, 0, 0, 1},
    {"vmovupd [rax], ymm0", OP_MOVE, 256, 0, 1},
    {"vbroadcastsd ymm0, qword ptr [rax]", OP_MOVE, 0, 1, 0},
    {"vgatherdpd ymm0, [rax + xmm1*8], ymm2", OP_MOVE, 256, 1, 0},
    {"pminsd xmm0, xmm1", OP_INTEGER, 128, 0, 0},
    {"lock add [rax], rbx", OP_OTHER, 0, 1, 1},
    {"cmp [rax], rbx", OP_OTHER, 0, 1, 0},
    {"lea rax, [rbx + 8]", OP_OTHER, 0, 0, 0},
    {"idiv qword ptr [rax]", OP_INTEGER_DIVIDE, 0, 1, 0},
    {"fdiv qword ptr [rax]", OP_DIVIDE, 0, 1, 0},
    {"fstp qword ptr [rax]", OP_OTHER, 0, 0, 1},
    {"nop dword ptr [rax]", OP_PADDING, 0, 0, 0},
    {"endbr64", OP_OTHER, 0, 0, 0},
    {"vaddpd zmm0, zmm1, zmm2, {rn-sae}", OP_ADD, 512, 0, 0},
    {"vaddsd xmm0, xmm1, xmm2, {rz-sae}", OP_ADD, 0, 0, 0},
    {"vmulpd ymm17 {k1}, ymm1, qword ptr [rax]{1to4}", OP_MULTIPLY, 256, 1, 0},
    {"vfmadd231sd xmm20, xmm1, [rax + 8]", OP_FUSED, 0, 1, 0},
    {"vfmsubadd231ps zmm20, zmm1, zmm2", OP_FUSED, 512, 0, 0},
    {"vrndscalesd xmm20, xmm1, xmm2, 9", OP_FLOAT, 0, 0, 0},
    {"vrsqrt14ps zmm0, zmm1", OP_FLOAT, 512, 0, 0},
    {"vscatterdpd [rax + ymm1*8] {k1}, zmm0", OP_MOVE, 512, 0, 1},
    {"vpmovqd [rax], zmm0", OP_MOVE, 512, 0, 1},
    {"vpmovzxdq zmm0, [rax]", OP_MOVE, 512, 1, 0},
    {"vmovq xmm20, qword ptr [rax]", OP_MOVE, 0, 1, 0},
    {"vpternlogq zmm0, zmm1, zmm2, 0xff", OP_MOVE, 0, 0, 0},
    {"kmovd [rax], k1", OP_OTHER, 0, 0, 1},
    {"kshiftrq k1, k2, 3", OP_OTHER, 0, 0, 0},
    {"vaddph zmm0, zmm1, zmm2", OP_UNKNOWN, 512, 0, 0},
    {"{vex} vpdpbusd ymm0, ymm1, [rax + 0x1234]", OP_UNKNOWN, 256, 0, 0},
    {"ret", OP_OTHER, 0, 0, 0}};

static const struct example AARCH64[] = {
    {"fadd d0, d1, d2", OP_ADD, 0, 0, 0},
    {"fmul d0, d1, v2.d[1]", OP_MULTIPLY, 0, 0, 0},
    {"fmla v0.2d, v1.2d, v2.d[0]", OP_FUSED, 128, 0, 0},
    {"fdiv v0.2s, v1.2s, v2.2s", OP_DIVIDE, 64, 0, 0},
    {"fsqrt v0.4s, v1.4s", OP_ROOT, 128, 0, 0},
    {"faddp d0, v1.2d", OP_ADD, 0, 0, 0},
    {"fcvtzs x0, d1", OP_FLOAT, 0, 0, 0},
    {"movi v0.2d, #0", OP_MOVE, 0, 0, 0},
    {"bit v0.16b, v1.16b, v2.16b", OP_MOVE, 0, 0, 0},
    {"add v0.4s, v1.4s, v2.4s", OP_INTEGER, 128, 0, 0},
    {"ldr d0, [x0, x1, lsl #3]", OP_MOVE, 0, 1, 0},
    {"stp q0, q1, [x0], #32", OP_MOVE, 128, 0, 2},
    {"ld3 {v0.2d, v1.2d, v2.2d}, [x0]", OP_MOVE, 128, 3, 0},
    {"ld1r {v0.2d}, [x0]", OP_MOVE, 0, 1, 0},
    {"ldp x0, x1, [sp]", OP_OTHER, 0, 2, 0},
    {"udiv x0, x1, x2", OP_INTEGER_DIVIDE, 0, 0, 0},
    {"ld1d {z0.d}, p0/z, [x0, x1, lsl #3]", OP_MOVE, SCALABLE_BITS, 1, 0},
    {"st1w {z0.s}, p0, [x0]", OP_MOVE, SCALABLE_BITS, 0, 1},
    {"fmla z0.d, p0/m, z1.d, z2.d", OP_FLOAT, SCALABLE_BITS, 0, 0},
    {"fdivr z0.s, p0/m, z0.s, z2.s", OP_DIVIDE, SCALABLE_BITS, 0, 0},
    {"fdiv z0.d, p3/m, z0.d, z2.d", OP_DIVIDE, SCALABLE_BITS, 0, 0},
    {"fsqrt z0.d, p0/m, z1.d", OP_ROOT, SCALABLE_BITS, 0, 0},
    {"udiv z0.d, p0/m, z0.d, z1.d", OP_INTEGER_DIVIDE, SCALABLE_BITS, 0, 0},
    {"bfdot v0.4s, v1.8h, v2.8h", OP_UNKNOWN, 128, 0, 0}};

/* A later Capstone may know an instruction that is unknown here, but must find the same width. */
static void assert_examples(enum architecture architecture, const struct example *examples,
                            size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    for (size_t i = 0; i < count; i++)
        fprintf(out, "%s\n", examples[i].text);
    fclose(out);

    instruction_array code = assembled(architecture, text);

    cr_assert_eq(code.count, count);
    for (size_t i = 0; i < count; i++) {
        const struct instruction *found = &code.items[i];

        cr_expect_eq(found->bits, examples[i].bits, "%s has %d bits", examples[i].text,
                     found->bits);
        cr_expect(examples[i].operation == OP_UNKNOWN ||
                      (found->operation == examples[i].operation &&
                       found->loads == examples[i].loads && found->stores == examples[i].stores),
                  "%s has operation %d, %d loads and %d stores", examples[i].text, found->operation,
                  found->loads, found->stores);
    }
    free(code.items);
    free(text);
}

Test(decoding, x86_instructions_are_what_their_names_say)
{
    assert_examples(ARCHITECTURE_X86_64, X86, COUNT_OF(X86));
}

Test(decoding, aarch64_instructions_are_what_their_names_say)
{
    assert_examples(ARCHITECTURE_AARCH64, AARCH64, COUNT_OF(AARCH64));
}

#define PICK(seed, array) ((array)[random_below(seed, COUNT_OF(array))])

/* Writes one random instruction twice: with a VEX prefix and with an EVEX prefix. */
static void write_twins(FILE *out, uint64_t *seed)
{
    static const char *const NAMES[] = {"vadd",       "vsub",      "vmul",      "vdiv",
                                        "vmin",       "vmax",      "vfmadd132", "vfmsub213",
                                        "vfnmadd231", "vfnmsub132"};
    static const char *const TYPES[] = {"ps", "pd", "ss", "sd"};
    static const char *const ADDRESSES[] = {"[rax]",
                                            "[r13]",
                                            "[r12 + 64]",
                                            "[rsp + 4096]",
                                            "[rbp - 64]",
                                            "[rip + 100]",
                                            "[rbx + r9*8 + 3]",
                                            "[rsp + r12*4]",
                                            "[rcx*8 + 4096]",
                                            "fs:[rdx - 100000]"};
    const char *name = PICK(seed, NAMES), *type = PICK(seed, TYPES),
               *address = PICK(seed, ADDRESSES);
    char letter = *type == 'p' && random_below(seed, 2) ? 'y' : 'x', last[8];
    int first = random_below(seed, 16), second = random_below(seed, 16);
    bool has_memory = random_below(seed, 2);

    snprintf(last, sizeof last, "%cmm%d", letter, (int)random_below(seed, 16));
    for (int is_evex = 0; is_evex < 2; is_evex++)
        fprintf(out, "%s %s%s %cmm%d, %cmm%d, %s\n", is_evex ? "{evex}" : "", name, type, letter,
                first, letter, second, has_memory ? address : last);
}

/* Capstone reads the one, and tprof's own tables read the other. */
Test(decoding, evex_is_read_like_the_same_instruction_with_vex)
{
    const size_t pairs = 2000;
    uint64_t seed = 16;
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    for (size_t i = 0; i < pairs; i++)
        write_twins(out, &seed);
    fclose(out);

    instruction_array code = assembled(ARCHITECTURE_X86_64, text);

    cr_assert_eq(code.count, 2 * pairs);
    for (const struct instruction *a = code.items, *b = a + 1; a < code.items + code.count;
         a += 2, b += 2)
        cr_assert(a->operation == b->operation && a->bits == b->bits &&
                      a->element_bits == b->element_bits && a->loads == b->loads &&
                      a->stores == b->stores && a->is_for_array == b->is_for_array &&
                      a->result == b->result && a->addends == b->addends && a->inputs == b->inputs,
                  "line %td of code.s differs from the next", a - code.items + 1);
    free(code.items);
    free(text);
}

Test(decoding, random_bytes_keep_the_invariants)
{
    static const uint8_t STARTS[] = {0x62, 0xc4, 0xc5, 0x0f, 0x75, 0xeb};
    uint64_t seed = 16;

    for (enum architecture each = ARCHITECTURE_X86_64; each <= ARCHITECTURE_AARCH64; each++) {
        struct decoder decoder = {each, disassembler_new(each)};

        for (int round = 0; round < 2000; round++) {
            size_t size = 1 + random_below(&seed, 100);
            uint8_t *bytes = xcalloc(size, 1);

            for (size_t i = 0; i < size; i++)
                bytes[i] =
                    random_below(&seed, 5) == 0 ? PICK(&seed, STARTS) : random_below(&seed, 256);

            const char *fault = fault_in_code(&decoder, (struct bytes){bytes, size});

            cr_assert_null(fault, "round %d: %s", round, fault);
            free(bytes);
        }
        disassembler_free(decoder.disassembler);
    }
}
