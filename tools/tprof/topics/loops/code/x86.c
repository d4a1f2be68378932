#include "tools/tprof/topics/loops/code/x86.h"

#include "common/base/text.h"
#include "tools/tprof/topics/loops/code/x86_encoding.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct named_operation {
    const char *names;
    enum operation operation;
};

/* Instructions on vector registers, without the "v" of AVX. The first match counts. */
static const struct named_operation VECTOR_NAMES[] = {
    {"add* sub* hadd* hsub*", OP_ADD},
    {"mul*", OP_MULTIPLY},
    {"fm* fnm* dpp*", OP_FUSED},
    {"div*", OP_DIVIDE},
    {"sqrt*", OP_ROOT},
    {"min* max*", OP_EXTREME},
    {"cmp* comi* ucomi* cvt* round* rcp* rsqrt*", OP_FLOAT},
    {"pand* por pxor pshuf* punpck* pack* perm* pblend* pbroadcast* pextr* pinsr* palignr pmov* "
     "pmaskmov* pgather* ptest pslldq psrldq",
     OP_MOVE},
    {"p* mpsadbw aes* sha*", OP_INTEGER},
    {"*", OP_MOVE}};

static const struct named_operation OTHER_NAMES[] = {{"nop int3", OP_PADDING},
                                                     {"div idiv", OP_INTEGER_DIVIDE},
                                                     {"fadd* fsub* fiadd fisub*", OP_ADD},
                                                     {"fmul* fimul", OP_MULTIPLY},
                                                     {"fdiv* fidiv*", OP_DIVIDE},
                                                     {"fsqrt", OP_ROOT},
                                                     {"fcom* fucom* frndint", OP_FLOAT},
                                                     {"*", OP_OTHER}};

static enum operation operation_of(const char *name, const struct named_operation *row)
{
    while (!is_one_of(name, row->names))
        row++;
    return row->operation;
}

static uint16_t bits_of_letter(char letter)
{
    return letter == 'x' ? 128 : letter == 'y' ? 256 : letter == 'z' ? 512 : 0;
}

/* "[rsp + 8]", "[rip + 0x40]" and "[rbp - 8]" are not arrays, but "[rsp + rax*8]" is. */
static bool is_array_address(const char *address)
{
    bool has_index = strchr(address, '*') != NULL || strstr(address, "+ r") != NULL;

    return has_index || !(starts_with(address, "[rsp") || starts_with(address, "[rip") ||
                          starts_with(address, "[rbp -") || isdigit((unsigned char)address[1]));
}

static struct x86_operand read_operand(const char *text)
{
    const char *address = strchr(text, '[');
    uint16_t bits = *text != '\0' && starts_with(text + 1, "mm") ? bits_of_letter(*text) : 0;

    if (address != NULL)
        return (struct x86_operand){NO_REGISTER, bits, true, is_array_address(address)};
    return (struct x86_operand){bits > 0 ? strtoul(text + 3, NULL, 10) % VECTOR_REGISTERS
                                         : NO_REGISTER,
                                bits, false, false};
}

static enum x86_sources sources_of(const char *name, bool is_avx)
{
    if (is_one_of(name, "mov* cvt* sqrt* round* rcp* rsqrt* pshufd pmov*"))
        return SOURCES_LAST;
    if (*name == 'f')
        return strstr(name, "132") != NULL   ? SOURCES_FUSED_132
               : strstr(name, "231") != NULL ? SOURCES_FUSED_231
                                             : SOURCES_FUSED_213;
    return is_avx ? SOURCES_AFTER_FIRST : SOURCES_ALL;
}

static void read_vector(const struct assembly *assembly, struct x86_form *form,
                        struct instruction *instruction)
{
    bool is_avx = *assembly->name == 'v';
    const char *name = assembly->name + is_avx;
    const char *type = name + (strlen(name) > 2 ? strlen(name) - 2 : 0);

    form->operation = operation_of(name, VECTOR_NAMES);
    form->is_scalar = is_one_of(type, "ss sd si") && form->operation >= OP_FLOAT;
    form->is_gather = strstr(name, "gather") != NULL;
    form->element_bits = is_one_of(type, "ps ss") ? 32 : 64;
    form->sources = sources_of(name, is_avx);
    form->is_xor = is_one_of(name, "xor* pxor");
    form->has_no_result = is_one_of(name, "comi* ucomi* ptest test*");
    x86_describe(form, instruction);
}

static enum flow flow_of(const struct assembly *assembly)
{
    const char *name = assembly->name, *operand = assembly->operands[0];

    if (is_one_of(name, "jmp"))
        return isdigit((unsigned char)*operand)  ? FLOW_JUMP
               : strstr(operand, "[rip") != NULL ? FLOW_END
                                                 : FLOW_COMPUTED;
    if (is_one_of(name, "j* loop*"))
        return FLOW_BRANCH;
    if (is_one_of(name, "call"))
        return FLOW_CALL;
    return is_one_of(name, "ret* ud2* hlt int3") ? FLOW_END : FLOW_NEXT;
}

static void count_general_accesses(const char *name, const struct x86_form *form,
                                   struct instruction *instruction)
{
    if (is_one_of(name, "lea nop prefetch*"))
        return;
    instruction->loads = is_one_of(name, "pop");
    instruction->stores = is_one_of(name, "push");
    for (size_t i = 0; i < form->count; i++) {
        if (!form->operands[i].is_memory)
            continue;

        bool only_writes =
            i == 0 && is_one_of(name, "mov* set* stos* pop fst* fist* fnst* stmxcsr");
        bool only_reads = i > 0 || is_one_of(name, "cmp cmps* test bt push call jmp div idiv mul "
                                                   "imul ldmxcsr f*");

        instruction->loads += !only_writes;
        instruction->stores += only_writes || !only_reads;
        instruction->is_for_array |= form->operands[i].is_array;
    }
}

static void read_assembly(const struct assembly *assembly, struct instruction *instruction)
{
    struct x86_form form = {0};
    bool is_vector = is_one_of(assembly->name, "cvt* vcvt*");

    for (size_t i = 0; i < assembly->operand_count; i++)
        if (!isdigit((unsigned char)*assembly->operands[i])) {
            form.operands[form.count] = read_operand(assembly->operands[i]);
            is_vector |= form.operands[form.count++].vector != NO_REGISTER;
        }
    instruction->size = assembly->size;
    if (is_vector) {
        read_vector(assembly, &form, instruction);
        return;
    }
    instruction->operation = operation_of(assembly->name, OTHER_NAMES);
    instruction->flow = flow_of(assembly);
    if (has_target(instruction))
        instruction->target = strtoull(assembly->operands[0], NULL, 0);
    count_general_accesses(assembly->name, &form, instruction);
}

bool x86_decode(struct disassembler *disassembler, struct bytes code,
                struct instruction *instruction)
{
    struct x86_encoding encoding;
    struct assembly assembly;
    bool is_measured = x86_measure(code, &encoding);

    if (is_measured && x86_is_avx512(&encoding))
        x86_read_avx512(&encoding, instruction);
    else if (disassemble(disassembler, code, instruction->address, &assembly))
        read_assembly(&assembly, instruction);
    else if (is_measured)
        x86_read_unknown(&encoding, instruction);
    else
        return false;
    return true;
}
