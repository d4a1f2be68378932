#include "tools/tprof/topics/loops/binary.h"

#include "common/base/sort.h"

#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static uint32_t add_module(struct symbols *symbols, const char *path, const char *build_id)
{
    size_t size = strlen(build_id) / 2;
    uint8_t *bytes = xcalloc(size + 1, 1);

    for (size_t i = 0; i < size; i++)
        bytes[i] = strtoul((char[]){build_id[2 * i], build_id[2 * i + 1], '\0'}, NULL, 16);

    uint32_t module = symbols_add_module(symbols, path, bytes, size);

    free(bytes);
    return module;
}

static Elf *map_elf(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (fd < 0)
        return NULL;
    elf_version(EV_CURRENT);

    Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);

    elf_cntl(elf, ELF_C_FDREAD);
    close(fd);
    return elf;
}

static const char *open_decoder(struct binary *binary)
{
    GElf_Ehdr header;

    if (gelf_getehdr(binary->elf, &header) == NULL)
        return "cannot be read";
    if (header.e_machine != EM_X86_64 && header.e_machine != EM_AARCH64)
        return "is for neither x86-64 nor AArch64";
    binary->decoder.architecture =
        header.e_machine == EM_X86_64 ? ARCHITECTURE_X86_64 : ARCHITECTURE_AARCH64;
    binary->decoder.disassembler = disassembler_new(binary->decoder.architecture);
    return binary->decoder.disassembler == NULL ? "is for a processor that this Capstone lacks"
                                                : NULL;
}

const char *binary_open(struct binary *binary, const char *path, const char *build_id,
                        uint64_t run_began)
{
    struct stat status;

    *binary = (struct binary){.path = path, .symbols = symbols_new()};
    binary->module = add_module(binary->symbols, path, build_id);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return "is missing";
    binary->elf = map_elf(path);
    if (elf_kind(binary->elf) != ELF_K_ELF)
        return "cannot be read";
    if (symbols_file(binary->symbols, binary->module) == NULL)
        return "has been rebuilt since the run (its build id differs)";
    if (*build_id == '\0' && run_began != 0 && (uint64_t)status.st_mtime > run_began)
        return "is newer than the run, and has no build id to show that it is the same";
    return open_decoder(binary);
}

void binary_close(struct binary *binary)
{
    disassembler_free(binary->decoder.disassembler);
    elf_end(binary->elf);
    stripped_functions_free(&binary->unwound);
    scopes_free(&binary->scopes);
    symbols_free(binary->symbols);
}

static bool is_within(struct function_extent extent, uint64_t address)
{
    return address >= extent.start && address < extent.end;
}

/* It is empty if neither a symbol nor the unwind tables have the address. */
static struct function_extent extent_at(struct binary *binary, uint64_t address)
{
    struct function_symbol symbol;

    if (symbols_function_at(binary->symbols, binary->module, address, &symbol) &&
        symbol.end > symbol.start + 1)
        return (struct function_extent){symbol.start, symbol.end};
    return stripped_function_at(&binary->unwound, binary->path, address);
}

static bool decode_extent(const struct binary *binary, struct function_extent extent,
                          instruction_array *instructions)
{
    size_t size = 0;
    const uint8_t *image = (const uint8_t *)elf_rawfile(binary->elf, &size);
    GElf_Phdr segment;

    for (int i = 0; image != NULL && gelf_getphdr(binary->elf, i, &segment) != NULL; i++)
        if (segment.p_type == PT_LOAD && segment.p_offset <= size &&
            segment.p_filesz <= size - segment.p_offset && extent.start >= segment.p_vaddr &&
            extent.start < extent.end && extent.end - segment.p_vaddr <= segment.p_filesz)
            return decode(
                &binary->decoder,
                (struct bytes){image + segment.p_offset + (extent.start - segment.p_vaddr),
                               extent.end - extent.start},
                extent.start, instructions);
    return false;
}

/* Whether an instruction jumps into `extent`, be it to its start if `counts_start`. */
static bool jumps_into(const instruction_array *instructions, struct function_extent extent,
                       bool counts_start)
{
    EACH (instruction, *instructions)
        if (has_target(instruction) && is_within(extent, instruction->target) &&
            (counts_start || instruction->target != extent.start))
            return true;
    return false;
}

/* Two pieces are one function if each jumps into the other, and not only to its start as a tail
 * call does. A cold part that never comes back is in no loop. */
static void try_piece(struct binary *binary, struct function_extent piece,
                      const instruction_array *first, struct function_code *code)
{
    instruction_array other = {0};

    if (decode_extent(binary, piece, &other) &&
        jumps_into(&other, code->pieces.items[0], jumps_into(first, piece, false))) {
        *ARRAY_ADD(code->pieces) = piece;
        EACH (instruction, other)
            *ARRAY_ADD(code->instructions) = *instruction;
        if (other.count > first->count)
            code->entry = piece.start;
    }
    free(other.items);
}

static bool overlaps_any(const extent_array *extents, struct function_extent other)
{
    EACH (extent, *extents)
        if (extent->start < other.end && other.start < extent->end)
            return true;
    return false;
}

static void add_other_pieces(struct binary *binary, const instruction_array *first,
                             struct function_code *code)
{
    extent_array tried = {0};

    *ARRAY_ADD(tried) = code->pieces.items[0];
    EACH (jump, *first) {
        if (!has_target(jump) ||
            overlaps_any(&tried, (struct function_extent){jump->target, jump->target + 1}))
            continue;

        struct function_extent piece = extent_at(binary, jump->target);

        if (piece.start < piece.end && !overlaps_any(&tried, piece)) {
            *ARRAY_ADD(tried) = piece;
            try_piece(binary, piece, first, code);
        }
    }
    free(tried.items);
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(((const struct instruction *)left)->address,
                   ((const struct instruction *)right)->address);
}

bool binary_read_function(struct binary *binary, uint64_t address, struct function_code *code)
{
    struct function_extent extent = extent_at(binary, address);
    instruction_array first = {0};
    bool is_decoded = decode_extent(binary, extent, &first);

    *code = (struct function_code){.entry = extent.start};
    *ARRAY_ADD(code->pieces) = extent;
    if (is_decoded) {
        EACH (instruction, first)
            *ARRAY_ADD(code->instructions) = *instruction;
        add_other_pieces(binary, &first, code);
        SORT(code->instructions, by_address);
    }
    free(first.items);
    return is_decoded;
}

void function_code_free(struct function_code *code)
{
    free(code->pieces.items);
    free(code->instructions.items);
}
