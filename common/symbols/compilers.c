#include "common/symbols/compilers.h"

#include "common/base/text.h"
#include "common/symbols/module_file.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAMES 8
#define MAX_NAME 120
#define MAX_FLAGS 400
#define MAX_FLAG 64
#define MAX_DIGITS 5
/* With -gsplit-dwarf, each unit's producer is in a file of its own. Only so many are opened. */
#define MAX_SPLIT_UNITS 32

#define PLAIN_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_+=,.:"

static const char *const KEPT[] = {"-O", "-f", "-m", "-g", "-std=", "-pg", "-pthread", "--param=",
                                   /* Intel's */
                                   "-xHost", "-xCORE", "-xCOMMON", "-qopenmp", "-qopt-", "-ipo"};
static const char *const DROPPED[] = {"-finstrument-functions", "-fintrinsic-modules-path",
                                      "-fmodule", "-grecord-"};
/* The value of any other -f option may be a file's name or a seed, unless it is a small number. */
static const char *const KEPT_VALUES[] = {
    "-fopenmp=",     "-fopenmp-targets=",   "-ffp-",       "-flto=",           "-fveclib=",
    "-fvisibility=", "-fexcess-precision=", "-fsanitize=", "-fcf-protection=", "-fvect-cost-model=",
    "-fcheck=",      "-fcoarray=",          "-fconvert=",  "-fp-model=",       "-fsimd-cost-model=",
    "-ftls-model=",  "-fdenormal-fp-math=", "-ffpe-trap="};

static bool starts_with_any(const char *word, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(word, starts[i]))
            return true;
    return false;
}

static bool has_private_value(const char *word, size_t length)
{
    const char *sign = memchr(word, '=', length);

    if (sign == NULL || !starts_with(word, "-f") ||
        starts_with_any(word, KEPT_VALUES, COUNT_OF(KEPT_VALUES)))
        return false;

    size_t size = (size_t)(word + length - sign) - 1;

    return size > MAX_DIGITS || strspn(sign + 1, "0123456789") < size ||
           memmem(word, length, "seed", 4) != NULL;
}

static bool is_kept(const char *word, size_t length)
{
    return length <= MAX_FLAG && strspn(word, PLAIN_LETTERS) == length &&
           starts_with_any(word, KEPT, COUNT_OF(KEPT)) &&
           !starts_with_any(word, DROPPED, COUNT_OF(DROPPED)) && !has_private_value(word, length);
}

/* Clang puts a backslash before a blank within a word, and other compilers put quotes around it. */
static size_t word_length(const char *word)
{
    size_t length = 0;

    for (char quote = 0; word[length] != '\0' && (quote != 0 || word[length] != ' '); length++) {
        if (word[length] == '\\' && word[length + 1] != '\0')
            length++;
        else if (word[length] == quote)
            quote = 0;
        else if (quote == 0 && (word[length] == '"' || word[length] == '\'') &&
                 strchr(word + length + 1, word[length]) != NULL)
            quote = word[length];
    }
    return length;
}

/* The name ends before the first flag or path, or a remark that holds an address. */
static size_t name_length(const char *producer)
{
    size_t length = 0;

    for (size_t at = 0; producer[at] != '\0' && producer[at] != '-'; at += producer[at] == ' ') {
        size_t word = word_length(producer + at);

        if (memchr(producer + at, '/', word) != NULL || memchr(producer + at, '@', word) != NULL ||
            at + word > MAX_NAME)
            break;
        at += word;
        length = word > 0 ? at : length;
    }
    return length;
}

void compilers_add_producer(struct compilers *compilers, const char *producer)
{
    size_t length = name_length(producer);

    if (length > 0 && intern_count(&compilers->names) < MAX_NAMES)
        intern(&compilers->names, producer, length, NULL);
    for (const char *word = producer + length; *word != '\0'; word += length ?: 1) {
        length = word_length(word);
        if (length > 0 && is_kept(word, length) && intern_count(&compilers->flags) < MAX_FLAGS)
            intern(&compilers->flags, word, length, NULL);
    }
}

/* The assembler is no compiler, and the units of link-time optimisation repeat the flags of the
 * sources among their own. tracecc's helpers, libgcc and the C library's start-up files, known by
 * their rare flags, are not the program's. */
static bool is_of_program(const char *producer, const char *source)
{
    return !starts_with(producer, "GNU AS ") && !starts_with(producer, "GNU GIMPLE ") &&
           strstr(source, "tools/tracecc/") == NULL && strstr(source, "/libgcc/") == NULL &&
           strstr(producer, " -fgnu89-inline -fmerge-all-constants") == NULL;
}

static void read_units(struct compilers *compilers, Dwarf *dwarf)
{
    const char *previous = NULL;
    size_t split_units = 0;
    Dwarf_Attribute attribute;
    Dwarf_Die die, split;
    uint8_t type;

    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;) {
        if (type == DW_UT_skeleton && split_units++ < MAX_SPLIT_UNITS &&
            dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) == 0 &&
            split.addr != NULL)
            die = split;

        const char *producer = dwarf_formstring(dwarf_attr(&die, DW_AT_producer, &attribute));

        /* The linker has joined equal strings. */
        if (producer != NULL && producer != previous &&
            is_of_program(producer, dwarf_diename(&die) ?: "")) {
            compilers_add_producer(compilers, producer);
            previous = producer;
        }
    }
}

static void read_comments(struct compilers *compilers, Elf *elf)
{
    GElf_Shdr header;
    const Elf_Data *data = elf_getdata(find_section(elf, ".comment", &header), NULL);

    if (data == NULL || data->d_buf == NULL)
        return;
    for (const char *text = data->d_buf, *end = text + data->d_size;
         text < end && memchr(text, '\0', (size_t)(end - text)) != NULL; text += strlen(text) + 1)
        if (!starts_with(text, "Linker: ") && !starts_with(text, "mold "))
            compilers_add_producer(compilers, text);
}

void compilers_read(struct compilers *compilers, Elf *elf, Dwarf *dwarf)
{
    if (dwarf != NULL)
        read_units(compilers, dwarf);
    if (intern_count(&compilers->names) == 0)
        read_comments(compilers, elf);
}

void compilers_free(struct compilers *compilers)
{
    intern_free(&compilers->names);
    intern_free(&compilers->flags);
}
