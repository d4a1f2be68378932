#include "tools/tprof/topics/loops/code/disassembler.h"

#include "common/base/alloc.h"

#include <stdlib.h>
#include <string.h>

bool is_one_of(const char *name, const char *words)
{
    while (*words != '\0') {
        const char *rest = name;

        while (*rest != '\0' && *rest == *words)
            rest++, words++;
        if (*words == '*' || (*rest == '\0' && (*words == ' ' || *words == '\0')))
            return true;
        words = strchrnul(words, ' ');
        words += *words == ' ';
    }
    return false;
}

#ifdef CAPSTONE_FOLDER
#include <capstone.h>
#include <dlfcn.h>

#define QUOTED(number) #number
#define SONAME(major) "libcapstone.so." QUOTED(major)

static struct {
    __typeof__(cs_open) *open;
    __typeof__(cs_close) *close;
    __typeof__(cs_malloc) *allocate;
    __typeof__(cs_free) *release;
    __typeof__(cs_disasm_iter) *next;
} capstone;

struct disassembler {
    csh handle;
    cs_insn *text;
};

const char *disassembler_problem(void)
{
    if (capstone.next != NULL)
        return NULL;

    void *library = dlopen(SONAME(CS_API_MAJOR), RTLD_LAZY)
                        ?: dlopen(CAPSTONE_FOLDER "/" SONAME(CS_API_MAJOR), RTLD_LAZY);

    if (library != NULL && (capstone.open = dlsym(library, "cs_open")) != NULL &&
        (capstone.close = dlsym(library, "cs_close")) != NULL &&
        (capstone.allocate = dlsym(library, "cs_malloc")) != NULL &&
        (capstone.release = dlsym(library, "cs_free")) != NULL &&
        (capstone.next = dlsym(library, "cs_disasm_iter")) != NULL)
        return NULL;
    return "Finding loops needs Capstone, but " SONAME(CS_API_MAJOR) " cannot be loaded.";
}

struct disassembler *disassembler_new(enum architecture architecture)
{
    struct disassembler opened;
    bool is_x86 = architecture == ARCHITECTURE_X86_64;

    if (disassembler_problem() != NULL ||
        capstone.open(is_x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, is_x86 ? CS_MODE_64 : CS_MODE_ARM,
                      &opened.handle) != CS_ERR_OK)
        return NULL;
    opened.text = capstone.allocate(opened.handle);
    return xmemdup(&opened, sizeof opened);
}

void disassembler_free(struct disassembler *disassembler)
{
    if (disassembler == NULL)
        return;
    capstone.release(disassembler->text, 1);
    capstone.close(&disassembler->handle);
    free(disassembler);
}

/* Cuts at the commas outside brackets and braces. */
static void split_operands(char *text, struct assembly *assembly)
{
    int depth = 0;

    if (*text != '\0')
        assembly->operands[assembly->operand_count++] = text;
    for (; *text != '\0' && assembly->operand_count < MAX_OPERANDS; text++) {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (*text == ',' && depth == 0) {
            *text = '\0';
            assembly->operands[assembly->operand_count++] = text + 1 + (text[1] == ' ');
        }
    }
}

bool disassemble(struct disassembler *disassembler, struct bytes code, uint64_t address,
                 struct assembly *assembly)
{
    cs_insn *text = disassembler->text;

    if (!capstone.next(disassembler->handle, &code.data, &code.size, &address, text))
        return false;

    const char *space = strrchr(text->mnemonic, ' ');

    *assembly = (struct assembly){.name = space != NULL ? space + 1 : text->mnemonic,
                                  .operands = {"", "", "", "", ""},
                                  .size = text->size};
    split_operands(text->op_str, assembly);
    return true;
}

#else

const char *disassembler_problem(void)
{
    return "Finding loops needs Capstone: install libcapstone-dev, and build tprof again.";
}

struct disassembler *disassembler_new(enum architecture architecture)
{
    (void)architecture;
    return NULL;
}

void disassembler_free(struct disassembler *disassembler)
{
    (void)disassembler;
}

bool disassemble(struct disassembler *disassembler, struct bytes code, uint64_t address,
                 struct assembly *assembly)
{
    (void)disassembler, (void)code, (void)address, (void)assembly;
    return false;
}

#endif
