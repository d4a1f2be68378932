#include "libtrace/record/setup/cpuinfo.h"

#include "common/base/alloc.h"
#include "common/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An Arm processor has no name, only the numbers of its maker and its design. */
static const struct {
    unsigned long implementer, part;
    const char *name;
} ARM_MODELS[] = {
    {0x41, 0xd08, "Arm Cortex-A72"},        {0x41, 0xd0b, "Arm Cortex-A76"},
    {0x41, 0xd0c, "Arm Neoverse N1"},       {0x41, 0xd40, "Arm Neoverse V1"},
    {0x41, 0xd49, "Arm Neoverse N2"},       {0x41, 0xd4f, "Arm Neoverse V2"},
    {0x41, 0xd84, "Arm Neoverse V3"},       {0x41, 0xd8e, "Arm Neoverse N3"},
    {0x43, 0x0af, "Marvell ThunderX2"},     {0x46, 0x001, "Fujitsu A64FX"},
    {0x48, 0xd01, "HiSilicon Kunpeng 920"}, {0xc0, 0xac3, "AmpereOne"},
};

/* Returns what follows "KEY : " on the first such line, or NULL. */
static const char *value_of(const char *cpuinfo, const char *key)
{
    for (const char *line = cpuinfo; *line != '\0'; line += *line == '\n') {
        if (starts_with(line, key)) {
            const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");

            if (*colon == ':')
                return colon + 1 + strspn(colon + 1, " \t");
        }
        line = strchrnul(line, '\n');
    }
    return NULL;
}

static void name_arm_model(unsigned long implementer, unsigned long part, char *model, size_t size)
{
    snprintf(model, size, "Arm implementer 0x%02lx, part 0x%03lx", implementer, part);
    for (size_t i = 0; i < COUNT_OF(ARM_MODELS); i++)
        if (ARM_MODELS[i].implementer == implementer && ARM_MODELS[i].part == part)
            snprintf(model, size, "%s", ARM_MODELS[i].name);
}

void cpuinfo_model(const char *cpuinfo, char *model, size_t size)
{
    const char *implementer = value_of(cpuinfo, "CPU implementer");
    const char *part = value_of(cpuinfo, "CPU part");
    /* POWER has the second, and RISC-V the third. */
    const char *name =
        value_of(cpuinfo, "model name") ?: value_of(cpuinfo, "cpu") ?: value_of(cpuinfo, "uarch") ?: "";

    if (implementer != NULL && part != NULL)
        name_arm_model(strtoul(implementer, NULL, 16), strtoul(part, NULL, 16), model, size);
    else
        snprintf(model, size, "%.*s", (int)strcspn(name, "\n"), name);
}
