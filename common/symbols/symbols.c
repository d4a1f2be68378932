#include "common/symbols/symbols.h"

#include "common/base/files.h"
#include "common/base/intern.h"
#include "common/base/sort.h"
#include "common/symbols/module_file.h"

#include <dwarf.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The code of one function, or a piece of one compilation unit. */
struct address_range {
    uint64_t start, end;
    union {
        const char *name;
        Dwarf_Off unit;
    };
    unsigned preference; /* of the names for one address, the highest is shown */
};
typedef ARRAY(struct address_range) address_ranges;

struct binary {
    struct module_identity identity;
    char *problem;
    bool is_read, is_dwarf_read;
    struct module_file file;
    Dwarf *dwarf;
    Dwarf_Addr dwarf_bias;
    /* We keep sorted tables of our own, because libdw searches symbols linearly, and finds a unit
     * only through .debug_aranges, which Clang does not write. */
    address_ranges functions, units;
};

struct symbols {
    struct intern module_keys, address_keys, texts;
    ARRAY(struct binary) binaries; /* one for each of `module_keys` */
    ARRAY(struct symbol *) found;  /* one for each of `address_keys` */
    char *copies;
    const char *failed_path; /* see symbols_passing_error */
    int failed_errno;
};

struct symbols *symbols_new(void)
{
    return xcalloc(1, sizeof(struct symbols));
}

void symbols_free(struct symbols *symbols)
{
    EACH (binary, symbols->binaries) {
        module_file_close(&binary->file);
        free(binary->problem);
        free(binary->functions.items);
        free(binary->units.items);
    }
    EACH (symbol, symbols->found)
        free(*symbol);
    intern_free(&symbols->module_keys);
    intern_free(&symbols->address_keys);
    intern_free(&symbols->texts);
    free(symbols->binaries.items);
    free(symbols->found.items);
    free(symbols->copies);
    free(symbols);
}

void symbols_use_copies(struct symbols *symbols, const char *folder)
{
    free(symbols->copies);
    symbols->copies = xstrdup(folder);
}

uint32_t symbols_add_module(struct symbols *symbols, const char *path, const void *build_id,
                            size_t build_id_size)
{
    size_t path_size = strlen(path) + 1;
    char *key = memcpy(xcalloc(path_size + build_id_size, 1), path, path_size);
    bool is_new;

    if (build_id_size > 0)
        memcpy(key + path_size, build_id, build_id_size);

    uint32_t module = intern(&symbols->module_keys, key, path_size + build_id_size, &is_new);
    const char *kept = intern_key(&symbols->module_keys, module);

    if (is_new)
        *ARRAY_ADD(symbols->binaries) =
            (struct binary){.identity = {kept, kept + path_size, build_id_size}};
    free(key);
    return module;
}

char *symbols_build_id(const struct symbols *symbols, uint32_t module)
{
    const struct module_identity *identity =
        module < symbols->binaries.count ? &symbols->binaries.items[module].identity : NULL;
    size_t size = identity != NULL ? identity->build_id_size : 0;
    char *text = xcalloc(2 * size + 1, 1);

    for (size_t i = 0; i < size; i++)
        snprintf(text + 2 * i, 3, "%02x", ((const uint8_t *)identity->build_id)[i]);
    return text;
}

uint32_t symbols_module_count(const struct symbols *symbols)
{
    return (uint32_t)symbols->binaries.count;
}

const char *symbols_problem(const struct symbols *symbols, uint32_t module)
{
    return symbols->binaries.items[module].problem;
}

int symbols_passing_error(const struct symbols *symbols, const char **path)
{
    *path = symbols->failed_path;
    return symbols->failed_errno;
}

/* libdw takes a file that it cannot read for one without symbols, but leaves the cause in errno. */
static void note_passing_error(struct symbols *symbols, const struct binary *binary)
{
    if (is_passing_error(errno)) {
        symbols->failed_path = binary->identity.path;
        symbols->failed_errno = errno;
    }
}

static int by_start(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;

    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return COMPARE(a->preference, b->preference);
}

static const struct address_range *range_at(const address_ranges *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (ranges->items[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && address < ranges->items[low - 1].end ? &ranges->items[low - 1] : NULL;
}

/* Of several names for one function, we prefer the one that a programmer would call: it has a size,
 * is public, starts with few underscores and is short, in that order. */
static unsigned preference_of(const GElf_Sym *symbol, const char *name)
{
    size_t underscores = strspn(name, "_"), length = strcspn(name, "@");

    return (symbol->st_size > 0) << 16 | (GELF_ST_BIND(symbol->st_info) != STB_LOCAL) << 15 |
           (underscores < 7 ? 7 - underscores : 0) << 12 | (length < 4095 ? 4095 - length : 0);
}

static void read_functions(struct binary *binary, Dwfl_Module *module)
{
    for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);

        /* An undefined function is kept if it has an address. In a program that is not
         * position-independent, that is the address of a stub which stands for the function. */
        if (name == NULL || *name == '\0' || symbol.st_value == 0 ||
            (GELF_ST_TYPE(symbol.st_info) != STT_FUNC &&
             GELF_ST_TYPE(symbol.st_info) != STT_GNU_IFUNC))
            continue;
        *ARRAY_ADD(binary->functions) =
            (struct address_range){start,
                                   start + (symbol.st_size ? symbol.st_size : 1),
                                   {name},
                                   preference_of(&symbol, name)};
    }
    SORT(binary->functions, by_start);
}

static void read_units(struct binary *binary)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;

    while (dwarf_get_units(binary->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0) {
        Dwarf_Addr base, start, end;

        /* Code that the linker dropped has the address 0. */
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
            if (start != 0 && start < end)
                *ARRAY_ADD(binary->units) =
                    (struct address_range){start, end, {.unit = dwarf_dieoffset(&die)}, 0};
    }
    SORT(binary->units, by_start);
}

static void read_debug_information(struct binary *binary)
{
    bool is_unreadable;

    binary->dwarf = module_file_dwarf(&binary->file, &binary->dwarf_bias, &is_unreadable);
    if (binary->dwarf != NULL)
        read_units(binary);
    if (is_unreadable)
        binary->problem = xasprintf("elfutils cannot read the debug information of %s, so its "
                                    "functions may lack their files and lines",
                                    binary->identity.path);
}

static struct binary *binary_of(struct symbols *symbols, uint32_t number)
{
    if (number >= symbols->binaries.count)
        return NULL;

    struct binary *binary = &symbols->binaries.items[number];

    if (binary->is_read)
        return binary;
    binary->is_read = true;

    bool is_open = module_file_open(&binary->file, &binary->identity, symbols->copies);

    note_passing_error(symbols, binary);
    if (is_open) {
        read_functions(binary, binary->file.module);
        note_passing_error(symbols, binary);
    } else if (*binary->identity.path == '/') { /* the kernel's vDSO never was a file */
        binary->problem = xasprintf(
            "%s %s, so its functions are shown as addresses", binary->identity.path,
            binary->file.is_rebuilt ? "has been rebuilt since the run (its build id differs)"
                                    : "could not be read when the result was finished");
    }
    return binary;
}

/* Unpacking a library's debug information can take a tenth of a second, so it waits until a line is
 * wanted. */
static const struct binary *binary_with_dwarf(struct symbols *symbols, uint32_t number)
{
    struct binary *binary = binary_of(symbols, number);

    if (binary == NULL || binary->is_dwarf_read || binary->file.module == NULL)
        return binary;
    binary->is_dwarf_read = true;
    errno = 0;
    read_debug_information(binary);
    note_passing_error(symbols, binary);
    return binary;
}

const char *symbols_path(const struct symbols *symbols, uint32_t module)
{
    return module < symbols->binaries.count ? symbols->binaries.items[module].identity.path
                                            : "[unknown]";
}

Elf *symbols_elf(struct symbols *symbols, uint32_t module)
{
    const struct binary *binary = binary_of(symbols, module);
    GElf_Addr bias;

    return binary != NULL && binary->file.module != NULL
               ? dwfl_module_getelf(binary->file.module, &bias)
               : NULL;
}

const char *symbols_file(struct symbols *symbols, uint32_t module)
{
    const struct binary *binary = binary_of(symbols, module);

    return binary != NULL ? binary->file.path : NULL;
}

bool symbols_function(struct symbols *symbols, uint32_t module, size_t index,
                      struct function_symbol *function)
{
    const struct binary *binary = binary_of(symbols, module);

    if (binary == NULL || index >= binary->functions.count)
        return false;

    const struct address_range *range = &binary->functions.items[index];

    *function = (struct function_symbol){range->name, range->start, range->end};
    return true;
}

bool symbols_function_at(struct symbols *symbols, uint32_t module, uint64_t address,
                         struct function_symbol *function)
{
    const struct binary *binary = binary_of(symbols, module);
    const struct address_range *range =
        binary != NULL ? range_at(&binary->functions, address) : NULL;

    if (range != NULL)
        *function = (struct function_symbol){range->name, range->start, range->end};
    return range != NULL;
}

bool symbols_unit(struct symbols *symbols, uint32_t module, uint64_t *address, Dwarf_Die *unit)
{
    const struct binary *binary = binary_with_dwarf(symbols, module);
    const struct address_range *range =
        binary != NULL ? range_at(&binary->units, *address - binary->dwarf_bias) : NULL;

    if (range == NULL || dwarf_offdie(binary->dwarf, range->unit, unit) == NULL)
        return false;
    *address -= binary->dwarf_bias;
    return true;
}

bool symbols_whole_unit(struct symbols *symbols, uint32_t module, Dwarf_Die *unit)
{
    struct binary *binary = &symbols->binaries.items[module];
    Dwarf_Die split;
    uint8_t type;

    errno = 0;
    if (dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL) != 0 ||
        type != DW_UT_skeleton)
        return true;
    if (split.addr != NULL) {
        *unit = split;
        return true;
    }
    note_passing_error(symbols, binary);
    if (binary->problem == NULL)
        binary->problem = xasprintf("a .dwo file of %s is missing or has changed, so some inlined "
                                    "functions count as part of their callers",
                                    binary->identity.path);
    return false;
}

/* The line table may have several rows for a function's first address. The first is the function's
 * own, and the others belong to what was inlined there. */
static Dwarf_Line *first_row_at(Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Lines *lines;
    size_t low = 0, high = 0;
    Dwarf_Addr found;
    bool is_end;

    if (dwarf_getsrclines(unit, &lines, &high) != 0)
        return NULL;
    while (low < high) {
        size_t middle = low + (high - low) / 2;

        dwarf_lineaddr(dwarf_onesrcline(lines, middle), &found);
        if (found < address)
            low = middle + 1;
        else
            high = middle;
    }
    for (Dwarf_Line *line; (line = dwarf_onesrcline(lines, low)) != NULL; low++) {
        if (dwarf_lineaddr(line, &found) != 0 || found != address)
            break;
        if (dwarf_lineendsequence(line, &is_end) == 0 && !is_end)
            return line;
    }
    return dwarf_getsrc_die(unit, address);
}

static const char *keep_text(struct symbols *symbols, char *text)
{
    uint32_t id = intern_text(&symbols->texts, text);

    free(text);
    return intern_key(&symbols->texts, id);
}

const char *symbols_producer(struct symbols *symbols, uint32_t module, uint64_t address)
{
    Dwarf_Attribute attribute;
    Dwarf_Die unit;

    if (!symbols_unit(symbols, module, &address, &unit) ||
        !symbols_whole_unit(symbols, module, &unit))
        return NULL;
    return dwarf_formstring(dwarf_attr(&unit, DW_AT_producer, &attribute));
}

static bool is_same_binary(const struct module_identity *a, const struct module_identity *b)
{
    return strcmp(a->path, b->path) == 0 && a->build_id_size == b->build_id_size &&
           memcmp(a->build_id, b->build_id, a->build_id_size) == 0;
}

void symbols_compilers(struct symbols *symbols, const char *path, const void *build_id,
                       size_t build_id_size, struct compilers *compilers)
{
    struct module_identity identity = {path, build_id, build_id_size};
    struct module_file file = {0};
    Dwarf_Addr bias;
    bool is_unreadable;

    EACH (binary, symbols->binaries) {
        if (binary->is_dwarf_read && is_same_binary(&binary->identity, &identity)) {
            compilers_read(compilers, dwfl_module_getelf(binary->file.module, &bias),
                           binary->dwarf);
            return;
        }
    }
    if (module_file_open(&file, &identity, symbols->copies))
        compilers_read(compilers, dwfl_module_getelf(file.module, &bias),
                       module_file_dwarf(&file, &bias, &is_unreadable));
    if (is_passing_error(errno)) {
        symbols->failed_path = keep_text(symbols, xstrdup(path));
        symbols->failed_errno = errno;
    }
    module_file_close(&file);
}

char *symbols_source_path(Dwarf_Die *unit, const char *file)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));

    if (*file == '/' || folder == NULL || *folder != '/')
        return xstrdup(file);
    return xasprintf("%s/%s", folder, strncmp(file, "./", 2) == 0 ? file + 2 : file);
}

static void find_line(struct symbols *symbols, uint32_t module, uint64_t address, bool is_entry,
                      struct symbol *symbol)
{
    Dwarf_Die unit;
    int number = 0;

    if (!symbols_unit(symbols, module, &address, &unit))
        return;

    Dwarf_Line *line = is_entry ? first_row_at(&unit, address) : dwarf_getsrc_die(&unit, address);
    const char *file = dwarf_linesrc(line, NULL, NULL);

    if (file != NULL && dwarf_lineno(line, &number) == 0) {
        symbol->file = keep_text(symbols, symbols_source_path(&unit, file));
        symbol->line = (uint32_t)number;
    }
}

const struct symbol *symbols_find(struct symbols *symbols, uint32_t module, uint64_t address)
{
    uint64_t key[2] = {module, address};
    bool is_new;
    uint32_t id = intern(&symbols->address_keys, key, sizeof key, &is_new);

    if (!is_new)
        return symbols->found.items[id];

    struct symbol *symbol = *ARRAY_ADD(symbols->found) = xcalloc(1, sizeof *symbol);
    struct function_symbol function;

    symbol->module = symbols_path(symbols, module);
    symbol->is_named = symbols_function_at(symbols, module, address, &function);
    if (symbol->is_named) {
        symbol->mangled = function.mangled;
        symbol->name = keep_text(symbols, symbols_readable(function.mangled));
        symbol->offset = address - function.start;
    } else {
        symbol->name = symbol->mangled =
            keep_text(symbols, xasprintf("%s+0x%" PRIx64, basename(symbol->module), address));
    }
    find_line(symbols, module, address, symbol->is_named && symbol->offset == 0, symbol);
    return symbol;
}
